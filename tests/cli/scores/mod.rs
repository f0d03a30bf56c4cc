//! Optimisation problems: how cases get their scores, and what is kept and compared of those.

mod best;
mod comparing;
mod history;
mod scorers;
mod testers;

use serde_json::Value;

use crate::support::{Output, TestFolder};

/// The options that judge a solution on the inputs of [`contest`].
const SCORED: &str = "--tests tools/in --scorer tools/vis";

/// As AtCoder's scorers do, it takes two arguments, writes a picture, and always exits with 0. The score
/// is the number that the output holds.
const SCORER: &str = "
    import sys
    _, input_path, output_path = sys.argv
    open('vis.html', 'w').write('picture')
    words = open(output_path).read().split()
    if len(words) != 1:
        print('expected one number')
    print('Score =', words[0] if len(words) == 1 else 0)";

/// A contest's tools with `count` inputs. Input i has the parameters n = 10 (i + 1) and 7.
fn contest(count: usize) -> TestFolder {
    let folder = TestFolder::new();
    folder.write_program("tools/vis", SCORER);
    for index in 0..count {
        folder.write(format!("tools/in/{index:04}.txt"), format!("{} 7\n", 10 * (index + 1)));
    }
    folder
}

/// Writes the solution `name`, which prints a Python `expression` of its input's n.
fn write_solution(folder: &TestFolder, name: &str, expression: &str) {
    folder.write_program(name, &format!("n = int(input().split()[0])\nprint({expression})"));
}

/// One number of each of a report's results, by its JSON pointer. A missing one is -1.
fn numbers(output: &Output, pointer: &str) -> Vec<f64> {
    let results = output.report["results"].as_array().unwrap();
    results.iter().map(|it| it.pointer(pointer).and_then(Value::as_f64).unwrap_or(-1.0)).collect()
}

fn scores(output: &Output) -> Vec<f64> {
    numbers(output, "/score/points")
}

fn bests(output: &Output) -> Vec<f64> {
    numbers(output, "/standing/best")
}
