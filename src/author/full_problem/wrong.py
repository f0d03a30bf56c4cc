"""This is wrong on purpose: it fails when all the integers are negative."""

input()
largest, best_position = 0, 1
for position, value in enumerate(map(int, input().split()), start=1):
    if value > largest:
        largest, best_position = value, position
print(best_position)
