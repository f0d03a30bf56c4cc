"""The cube solvers that ours are compared with, each wrapped to read facelets from its input."""

import subprocess

from measure import PEERS, Command

MIN2PHASE_MANIFEST = """\
[package]
name = "min2phase-lines"
edition = "2021"

[dependencies]
min2phase = "=0.2.4"

[workspace]
"""

MIN2PHASE_MAIN = """\
fn main() {
    for line in std::io::stdin().lines() {
        let moves = min2phase::solve(&line.unwrap(), 20);
        println!("{} {moves}", moves.split_whitespace().count());
    }
}
"""

# It wants the faces as F R U D L B, in lower case.
LAYER_METHOD_MAIN = """\
const loaded = require("rubiks-cube-solver");
const solve = loaded.default ?? loaded;
for (const line of require("fs").readFileSync(0, "utf8").trim().split("\\n")) {
  const faces = [2, 1, 0, 3, 4, 5].map((face) => line.slice(9 * face, 9 * face + 9));
  const moves = solve(faces.join("").toLowerCase()).split(" ").filter(Boolean);
  console.log(moves.length, moves.join(" "));
}
"""


def min2phase() -> Command:
    """The crate `min2phase`, with a limit of 20 moves."""
    home = PEERS / "min2phase"
    (home / "src").mkdir(parents=True, exist_ok=True)
    (home / "Cargo.toml").write_text(MIN2PHASE_MANIFEST)
    (home / "src" / "main.rs").write_text(MIN2PHASE_MAIN)
    build = ["cargo", "build", "--release", "--quiet", "--target-dir", "target"]
    subprocess.run(build, cwd=home, check=True)
    return [home / "target" / "release" / "min2phase-lines"]


def layer_method() -> Command:
    """npm's `rubiks-cube-solver`."""
    home = PEERS / "rubiks-cube-solver"
    if not (home / "main.cjs").exists():
        home.mkdir(parents=True, exist_ok=True)
        install = ["npm", "install", "--silent", "--prefix", str(home), "rubiks-cube-solver@1.2.0"]
        subprocess.run(install, check=True)
    (home / "main.cjs").write_text(LAYER_METHOD_MAIN)
    return ["node", home / "main.cjs"]
