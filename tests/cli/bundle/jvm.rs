//! Java and Kotlin exports. Their compilers take seconds to start, so one solution has many features.

use insta::assert_snapshot;

use crate::support::{TestFolder, require};

const SOLUTION: &str = "\
package contest;

import static lib.Numbers.*;
import java.util.*;
import lib.Graph.Edge;

public class Task {
    static class Pair {}

    Task() {}

    public static void main(String[] args) {
        int B = twice(ONE);
        List<Edge> edges = new ArrayList<>(List.of(new Edge()));
        System.out.println(B + edges.size() + new lib.Pair().x + new FastReader().next() - other.Pair.X);
    }
}
";

const NUMBERS: &str = "\
package lib;

import static java.lang.Math.max;

/** Small numbers. */
public final class Numbers {
    public static final int ZERO = 0, ONE = 1;

    public static int twice(int x) { return max(x, 2 * x) + new List().size + Main.NOTHING; }
}

class List { int size; }

class Unused {}
";

#[test]
fn java_classes_are_merged_and_renamed_where_they_clash() {
    require!("javac", "java");
    let folder = TestFolder::answering_one(&[
        ("contest/Task.java", SOLUTION),
        (
            "contest/B.java",
            "package contest; class FastReader {} class B { static void main() {} }",
        ),
        ("contest/Io.java", "package contest;\nclass FastReader { int next() { return 4; } }"),
        ("other/Pair.java", "package other;\npublic class Pair { public static int X = 9; }"),
        ("sources/lib/Numbers.java", NUMBERS),
        ("sources/lib/Main.java", "package lib;\nclass Main { static int NOTHING; }"),
        (
            "sources/lib/Graph.java",
            "package lib;\npublic class Graph { public static class Edge {} }",
        ),
        (
            "sources/lib/Pair.java",
            "package lib;\npublic class Pair { public int x; public Pair() { x = 3; } }",
        ),
        ("judge.toml", "[languages.java]\nflags = '-sourcepath sources'"),
    ]);
    folder.run("contest/Task.java --tests tests").has_verdicts("AC");
    let export = folder.judge("bundle contest/Task.java --judge atcoder").exits(0).stdout;
    let alone = TestFolder::new();
    alone.write("Main.java", &export);
    assert_eq!(alone.output(alone.command("java").arg("Main.java")).exits(0).stdout.trim(), "1");
    assert_snapshot!(export);
}

#[test]
fn a_java_file_is_submitted_under_the_name_of_its_public_class() {
    require!("javac", "java");
    let solution =
        "public class Main { public static void main(String[] a) { System.out.println(1); } }";
    let folder = TestFolder::answering_one(&[
        ("solution.java", solution),
        ("judge.toml", "[submit]\ncommand = ['cp', '{file}', 'sent']"),
        ("sent/.keep", ""),
    ]);
    folder.judge("submit solution.java --yes").exits(0);
    assert_eq!(folder.read("sent/Main.java"), folder.read("solution.java"));
}

#[test]
fn the_class_path_does_not_help_an_export() {
    require!("javac", "java");
    let folder = TestFolder::new();
    folder.write("One.java", "package lib; public class One {}");
    folder.output(folder.command("javac").args(["-d", "classes", "One.java"])).exits(0);
    folder.write("a/A.java", "\nimport lib.One;\nclass A { One one; }");
    folder.write("judge.toml", "[judges.mine]\njava_packages = ['lib']");
    for (options, status, message) in
        [("", 2, "A.java:2: `lib.One` has no source"), ("--judge mine", 0, "import lib.One;")]
    {
        let mut command = folder.judge_command(&format!("bundle a/A.java {options}"));
        folder.output(command.env("CLASSPATH", folder.path("classes"))).exits(status).says(message);
    }
}

/// Kotlin's compiler takes many seconds, so a stand-in prints the sources that it is given.
#[test]
fn a_kotlin_solution_is_built_with_the_files_that_it_uses() {
    require!("sh", "echo");
    let settings = r#"
        [languages.kotlin]
        compiler = "sh"
        compile = ["{compiler}", "-c", 'echo "given $*."; exit 1', "sh", "{sources}"]
        run = "echo"
        run_entry = "echo""#;
    let folder = TestFolder::answering_one(&[
        ("a.kt", "import lib.*\nfun solve(n: Long) = two.half()\nfun main() = println(solve(1))"),
        ("draft.kt", "fun solve(case: Int) = oops"),
        ("b.kt", "val two = 3\nfun main() {}"),
        ("two.kt", "val two = 2"),
        ("unused.kt", "val three = 3"),
        ("lib/Half.kt", "package lib\nfun Int.half() = this / 2\nfun main() = println(0)"),
        ("judge.toml", settings),
    ]);
    folder.run("a.kt").has_verdicts("CE").says("given a.kt lib/Half.kt two.kt.");
}

/// Bundles the first of `files`, and judges the export. It has to print `answer` and get no warning.
fn assert_export_answers(files: &[(&str, &str)], answer: &str) {
    let folder = TestFolder::new();
    for (name, text) in files {
        folder.write_text(name, text);
    }
    folder.write_case("tests/1", "", answer);
    folder
        .run(&format!("{} --tests tests --bundled", files[0].0))
        .has_verdicts("AC")
        .omits("warning");
}

/// The answer is what the sources print when `javac` compiles them as they are.
#[test]
fn java_names_keep_their_meanings() {
    require!("javac", "java");
    let solution = r#"
        import static java.lang.Math.*;
        import static lib.Num.*;
        public class Main extends lib.Base {
            String secret() { return "overridden"; }
            static int depth = 1;
            class Inner extends lib.Base { int get() { return depth; } }
            static class Worker extends Thread { boolean get() { return isAlive(); } }
            public static void main(String[] args) {
                System.out.println(max(1, 2) + " " + max(1, 2, 3) + " " + min(4, 5) + " " + min(new int[0]));
                System.out.println(name() + " " + LIMIT + " " + new Worker().get() + " " + isAlive());
                System.out.println(new Main().reveal() + " " + new Main().new Inner().get() + " " + kind(1));
                System.out.println(new lib.Point(1) + " " + new Point().x);
            }
        }
        class Point { int x; }"#;
    let numbers = r#"
        package lib;
        public class Num {
            public static final int LIMIT = -1;
            public static int max(int... all) { return -2; }
            public static int min(int[] all) { return -3; }
            public static String name() { return "imported"; }
            public static boolean isAlive() { return true; }
            public static String kind(long x) { return "long"; }
            static String kind(int x) { return "int"; }
        }"#;
    let base = r#"
        package lib;
        public class Base implements Limits {
            int depth = -4;
            protected static String name() { return "inherited"; }
            String secret() { return "kept"; }
            public String reveal() { return secret(); }
        }"#;
    let files = [
        ("Main.java", solution),
        ("lib/Num.java", numbers),
        ("lib/Base.java", base),
        ("lib/Limits.java", "package lib; public interface Limits { int LIMIT = 7; }"),
        ("lib/Point.java", "package lib; public record Point(int x) {}"),
    ];
    assert_export_answers(&files, "2 -2 4 -3\ninherited 7 false true\nkept 1 long\nPoint[x=1] 0\n");
}

/// The answer is what the sources print when `kotlinc` compiles them as they are.
#[test]
fn kotlin_names_keep_their_meanings() {
    require!("kotlinc", "java");
    let solution = r#"
        import lib.report
        fun show(x: Any) = "any"
        fun main() {
            println(ArrayDeque(listOf(1)) == listOf(1))
            println("${intArrayOf(1, 2).sum()} ${maxOf(1, 2)} ${show(1)} ${Pair(1, 2)}")
            println(report())
        }"#;
    let library = r#"
        package lib
        import java.util.*
        data class Pair(val x: Int)
        private fun IntArray.sum() = -1
        fun maxOf(a: Int, b: Int) = -2
        fun show(x: Int) = "int"
        fun report(): List<Any> {
            val stack = ArrayDeque<Int>().apply { push(3); push(4) }
            return listOf(stack, intArrayOf(1).sum(), maxOf(1, 2), show(1), Pair(5))
        }"#;
    let files = [("a.kt", solution), ("lib/report.kt", library)];
    assert_export_answers(&files, "true\n3 2 any (1, 2)\n[[4, 3], -1, -2, int, Pair(x=5)]\n");
}
