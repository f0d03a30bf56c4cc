// A short round trip through points in the plane, by simulated annealing.
//
// Each step proposes to reverse a stretch of the tour. A longer tour is taken with a chance that
// shrinks as the temperature falls from TEMPERATURE to 0. A step costs O(n).
//
// The input is the number of points and a seed, from which the points are drawn.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

#ifndef TEMPERATURE
#define TEMPERATURE 5000
#endif

constexpr int STEPS = 100000;
constexpr int SIDE = 1000;

struct Point {
    int x, y;
};

double distance(Point from, Point to) { return std::hypot(from.x - to.x, from.y - to.y); }

int main() {
    int count, seed;
    if (std::scanf("%d %d", &count, &seed) != 2) return 1;
    std::mt19937 random(seed);
    std::vector<Point> tour(count);
    for (Point& point : tour) point = {int(random() % SIDE), int(random() % SIDE)};

    for (int step = 0; step < STEPS; step++) {
        int first = random() % count, last = random() % count;
        if (first == 0 || first >= last) continue;
        Point before = tour[first - 1], after = tour[(last + 1) % count];
        double growth = distance(before, tour[last]) + distance(tour[first], after) -
                        distance(before, tour[first]) - distance(tour[last], after);
        double temperature = TEMPERATURE * (1 - double(step) / STEPS);
        if (random() < std::exp(-growth / temperature) * random.max()) {
            std::reverse(tour.begin() + first, tour.begin() + last + 1);
        }
    }

    double length = 0;
    for (int index = 0; index < count; index++) {
        std::printf("%d %d\n", tour[index].x, tour[index].y);
        length += distance(tour[index], tour[(index + 1) % count]);
    }
    std::fprintf(stderr, "Score = %.0f\n", length);
}
