"""A model of one Newton iteration on a stack whose layers all touch. Run it for its table.

The coefficients of the counts are fitted to configs/weak-scaling.toml on 8 to 64 ranks. The
networks are assumed, and no time here has been measured on more than two cores.
"""

import math
from dataclasses import dataclass

SECONDS_A_VERTEX = 2.4e-6
SOLVER_ITERATIONS = 26


@dataclass
class Network:
    latency: float
    bytes_a_second: float


@dataclass
class BusiestRank:
    """Of a square stack that is cut in half again and again. `ranks` is a power of two."""

    ranks: int
    vertices: float
    layers: int

    def pieces(self) -> tuple[int, int]:
        across = 2 ** (int(math.log2(self.ranks)) // 2)
        return across, self.ranks // across

    def border(self) -> float:
        """In vertices, over all layers."""
        side = math.sqrt(self.ranks * self.vertices / self.layers)
        a, b = self.pieces()
        return self.layers * side * (min(a - 1, 2) / b + min(b - 1, 2) / a)

    def neighbours(self) -> int:
        return math.prod(min(count, 3) for count in self.pieces()) - 1

    def ghosts(self) -> float:
        return 2.15 * self.border()

    def solve_messages(self, iterations: float) -> float:
        """Of a linear solve in which the rank has an active vertex. It has one exchange an
        iteration, and some more to set it up."""
        return (iterations + 7) * self.neighbours()

    def solve_bytes(self, iterations: float) -> float:
        return (16 * iterations + 265) * self.border()

    def reductions(self, iterations: float) -> float:
        """Of a Newton iteration. From 8 ranks on, one serves six iterations of the solver."""
        return iterations / (6 if self.ranks >= 8 else 1) + 15

    def seconds(self, network: Network) -> float:
        # Elements and pairs on a border are computed on both sides.
        work = SECONDS_A_VERTEX * (self.vertices + self.border() / 2)
        messages = self.solve_messages(SOLVER_ITERATIONS) + 18 * self.neighbours()
        sent = self.solve_bytes(SOLVER_ITERATIONS) + 620 * self.border()
        hops = self.reductions(SOLVER_ITERATIONS) * 2 * math.log2(self.ranks)
        return work + (messages + hops) * network.latency + sent / network.bytes_a_second

    def efficiency(self, network: Network) -> float:
        return SECONDS_A_VERTEX * self.vertices / self.seconds(network)


def main() -> None:
    networks = [Network(2e-6, 5e9), Network(30e-6, 1e9)]
    print("| Ranks | Weak, 2 µs | Weak, 30 µs | Strong, 2 µs | Strong, 30 µs |")
    print("|---" * 5 + "|")
    for ranks in (8, 64, 512, 4096):
        cases = [BusiestRank(ranks, 4000, 4), BusiestRank(ranks, 2e6 / ranks, 50)]
        cells = [f"{case.efficiency(network):.0%}" for case in cases for network in networks]
        print(f"| {ranks:,} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
