"""Light Up boards for the benchmarks: reading, writing and making them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, product
from random import Random

Place = tuple[int, int]


@dataclass
class Board:
    """Places count from 1. A wall without a number has -1."""

    rows: int
    columns: int
    walls: dict[Place, int]

    def is_empty(self, place: Place) -> bool:
        inside = 1 <= place[0] <= self.rows and 1 <= place[1] <= self.columns
        return inside and place not in self.walls

    def cells(self) -> list[Place]:
        places = product(range(1, self.rows + 1), range(1, self.columns + 1))
        return list(filter(self.is_empty, places))

    def beside(self, place: Place) -> list[Place]:
        """The empty cells that share a side with `place`."""
        row, column = place
        sides = (row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column)
        return list(filter(self.is_empty, sides))

    def segments(self) -> list[list[Place]]:
        """The maximal runs of empty cells, of the rows and then of the columns."""
        rows, columns = range(1, self.rows + 1), range(1, self.columns + 1)
        lines = [[(row, column) for column in columns] for row in rows]
        lines += [[(row, column) for row in rows] for column in columns]
        return [list(run) for line in lines for empty, run in groupby(line, self.is_empty) if empty]


def parse(text: str) -> Iterator[Board]:
    numbers = map(int, text.split())
    while rows := next(numbers, 0):
        columns, count = next(numbers), next(numbers)
        walls = [(next(numbers), next(numbers), next(numbers)) for _ in range(count)]
        yield Board(rows, columns, {(row, column): number for row, column, number in walls})


def to_text(boards: Iterable[Board]) -> str:
    lines = []
    for board in boards:
        lines += [f"{board.rows} {board.columns}", str(len(board.walls))]
        lines += [f"{row} {column} {number}" for (row, column), number in board.walls.items()]
    return "\n".join([*lines, "0 0\n"])


def random_board(
    rng: Random, size: tuple[int, int], density: float, numbered: float, solvable: bool = True
) -> Board:
    """Random walls, whose numbers are read off a random lighting if `solvable`, or else drawn."""
    places = Board(*size, {}).cells()
    walls = sorted(rng.sample(places, round(density * len(places))))
    board = Board(*size, dict.fromkeys(walls, -1))
    in_sight: dict[Place, list[Place]] = {cell: [] for cell in board.cells()}
    for segment in board.segments():
        for cell in segment:
            in_sight[cell] += segment
    lamps: set[Place] = set()
    for cell in rng.sample(list(in_sight), len(in_sight)):
        if lamps.isdisjoint(in_sight[cell]):
            lamps.add(cell)
    for wall in rng.sample(walls, round(numbered * len(walls))):
        sides = board.beside(wall)
        lit = len(lamps.intersection(sides))
        board.walls[wall] = lit if solvable else rng.randint(0, len(sides))
    return board


def from_game_id(game_id: str) -> Board:
    """A puzzle as Simon Tatham's `lightup` spells it: letters are runs of empty cells."""
    size, squares = game_id.split(":")
    columns, rows = map(int, size.split("x"))
    board, index = Board(rows, columns, {}), 0
    for symbol in squares:
        if symbol.islower():
            index += ord(symbol) - ord("a")
        else:
            place = index // columns + 1, index % columns + 1
            board.walls[place] = -1 if symbol == "B" else int(symbol)
        index += 1
    return board
