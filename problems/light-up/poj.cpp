// Light Up for POJ 2870: C++98, boards up to 7x7.
//
// Dynamic programming over the cells in reading order. All that the cells so far mean for the rest
// is a profile: the state of the open segment in each column and in the row, and which of the last
// 2 * columns cells hold a lamp that a numbered wall has yet to count.

#include <cstdio>
#include <map>

enum { MAX_SIDE = 7, EMPTY = -2, UNNUMBERED = -1 };

struct Profile {
    int lit;       // columns whose open segment holds a lamp
    int owed;      // columns whose open segment must still get one
    int waiting;   // dark cells of the open row segment, by column
    int recent;    // bit i: a lamp i + 1 cells back, beside a numbered wall
    bool row_lit;  // the open row segment holds a lamp

    int segments() const { return ((lit << 7 | owed) << 7 | waiting) << 1 | int(row_lit); }

    bool operator<(const Profile& other) const {
        return recent != other.recent ? recent < other.recent : segments() < other.segments();
    }

    // Cells that their row has left dark must be lit from below.
    void end_row_segment() {
        owed |= waiting;
        waiting = 0;
        row_lit = false;
    }
};

typedef std::map<Profile, int> Layer;  // the fewest lamps for each profile

static int rows, columns;
static int grid[MAX_SIDE + 2][MAX_SIDE + 2];  // from 1, within a border of EMPTY

static bool beside_number(int r, int c) {
    return grid[r - 1][c] >= 0 || grid[r + 1][c] >= 0 || grid[r][c - 1] >= 0 || grid[r][c + 1] >= 0;
}

// Whether the wall at (r, c), if numbered, is content. The cell below it is bit 0 of `lamps`.
static bool is_content(int r, int c, int lamps) {
    int count = (lamps & 1) + (lamps >> 2 * columns & 1);
    if (c > 1) count += lamps >> (columns + 1) & 1;
    if (c < columns) count += lamps >> (columns - 1) & 1;
    return grid[r][c] < 0 || grid[r][c] == count;
}

// Moves `p` past the cell (r, c); false if that breaks a rule. Row `rows + 1` acts as a wall.
static bool step(Profile& p, int r, int c, bool lamp) {
    const int bit = 1 << (c - 1);
    if (r > rows || grid[r][c] != EMPTY) {
        if (lamp || (p.owed & bit)) return false;
        p.lit &= ~bit;
        p.end_row_segment();
    } else if (lamp) {
        if (p.row_lit || (p.lit & bit)) return false;
        p.lit |= bit;
        p.owed &= ~bit;
        p.waiting = 0;
        p.row_lit = true;
    } else if (!p.row_lit && !((p.lit | p.owed) & bit)) {
        p.waiting |= bit;
    }
    if (c == columns) p.end_row_segment();
    const int lamps = p.recent << 1 | (lamp && beside_number(r, c));
    p.recent = lamps & ((1 << 2 * columns) - 1);
    return is_content(r - 1, c, lamps);
}

// The fewest lamps, or -1.
static int solve() {
    Layer layer;
    const Profile start = {0, 0, 0, 0, false};
    layer[start] = 0;
    for (int r = 1; r <= rows + 1; ++r) {
        for (int c = 1; c <= columns; ++c) {
            Layer next;
            for (Layer::const_iterator it = layer.begin(); it != layer.end(); ++it) {
                for (int lamp = 0; lamp < 2; ++lamp) {
                    Profile p = it->first;
                    if (!step(p, r, c, lamp != 0)) continue;
                    int& fewest = next.insert(Layer::value_type(p, it->second + lamp)).first->second;
                    if (it->second + lamp < fewest) fewest = it->second + lamp;
                }
            }
            layer.swap(next);
        }
    }
    int best = -1;
    for (Layer::const_iterator it = layer.begin(); it != layer.end(); ++it) {
        if (best < 0 || it->second < best) best = it->second;
    }
    return best;
}

static bool read(int& value, int low, int high) {
    return std::scanf("%d", &value) == 1 && low <= value && value <= high;
}

static bool read_walls() {
    for (int r = 0; r < MAX_SIDE + 2; ++r) {
        for (int c = 0; c < MAX_SIDE + 2; ++c) grid[r][c] = EMPTY;
    }
    int walls, r, c;
    if (!read(walls, 0, rows * columns)) return false;
    while (walls-- > 0) {
        if (!read(r, 1, rows) || !read(c, 1, columns) || !read(grid[r][c], UNNUMBERED, 4)) return false;
    }
    return true;
}

int main() {
    while (std::scanf("%d", &rows) == 1 && rows != 0) {
        if (rows < 1 || rows > MAX_SIDE || !read(columns, 1, MAX_SIDE) || !read_walls()) {
            std::fputs("error: expected a board of at most 7x7\n", stderr);
            return 2;
        }
        const int lamps = solve();
        if (lamps < 0) {
            std::puts("No solution");
        } else {
            std::printf("%d\n", lamps);
        }
    }
    return 0;
}
