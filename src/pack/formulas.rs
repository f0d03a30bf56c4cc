//! Fits the formulas and signs of a statement in Markdown, which are written for MathJax, to LaTeX.

/// Signs that statements often have, and that the usual fonts lack, each with its command.
const SIGNS: &str = r"
    ≤ \le  ≥ \ge  ≠ \ne  ≈ \approx  ≡ \equiv  − -  ± \pm  × \times  · \cdot  ⋅ \cdot  ÷ \div
    → \rightarrow  ← \leftarrow  ↔ \leftrightarrow  ⇒ \Rightarrow  ⇔ \Leftrightarrow
    ∞ \infty  ∈ \in  ∉ \notin  ⊂ \subset  ⊆ \subseteq  ∪ \cup  ∩ \cap  ∅ \emptyset
    ∧ \land  ∨ \lor  ⊕ \oplus  ∀ \forall  ∃ \exists  ∑ \sum  ∏ \prod  √ \surd  ⋯ \cdots
    ⌊ \lfloor  ⌋ \rfloor  ⌈ \lceil  ⌉ \rceil
    α \alpha  β \beta  γ \gamma  δ \delta  ε \varepsilon  θ \theta  λ \lambda  μ \mu  π \pi
    ρ \rho  σ \sigma  τ \tau  φ \varphi  ω \omega  Δ \Delta  Θ \Theta  Σ \Sigma  Ω \Omega";

/// MathJax takes these environments inside a displayed formula, where LaTeX needs the others.
const INNER_ENVIRONMENTS: [(&str, &str); 3] =
    [("align", "aligned"), ("gather", "gathered"), ("equation", "gathered")];

/// The command for a sign that the fonts lack.
pub fn command_for(sign: char) -> Option<&'static str> {
    if sign.is_ascii() {
        return None;
    }
    let mut words = SIGNS.split_whitespace();
    words.find(|word| word.chars().eq([sign]))?;
    words.next()
}

/// A `formula` for MathJax as LaTeX takes it.
pub fn for_latex(formula: &str) -> String {
    let mut latex = String::new();
    for character in without_own_commands(&with_inner_environments(formula)).chars() {
        match command_for(character) {
            Some(command) => latex.extend([command, " "]),
            None => latex.push(character),
        }
    }
    latex
}

fn with_inner_environments(formula: &str) -> String {
    let mut changed = formula.to_owned();
    for (outer, inner) in INNER_ENVIRONMENTS {
        for written in [format!("{{{outer}}}"), format!("{{{outer}*}}")] {
            for command in ["\\begin", "\\end"] {
                changed = changed
                    .replace(&format!("{command}{written}"), &format!("{command}{{{inner}}}"));
            }
        }
    }
    changed
}

/// Replaces the commands that MathJax has and LaTeX lacks.
fn without_own_commands(formula: &str) -> String {
    let mut latex = String::new();
    for (position, piece) in formula.split('\\').enumerate() {
        let length = piece.bytes().take_while(u8::is_ascii_alphabetic).count();
        match piece.split_at(length) {
            _ if position == 0 => latex += piece,
            ("lt", rest) => latex.extend(["<", rest]),
            ("gt", rest) => latex.extend([">", rest]),
            _ => latex.extend(["\\", piece]),
        }
    }
    latex
}
