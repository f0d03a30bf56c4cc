//! Reads the shape of a call and of a list of parameters, which tells many overloads apart even
//! though no types are worked out.

use super::lexer::{Code, Dialect};

/// The parameters of a function or a method.
pub struct Parameters {
    /// For Kotlin, the words of each one's type, run together.
    pub types: Vec<String>,
    /// How many of them need an argument.
    required: usize,
    pub is_variadic: bool,
}

impl Parameters {
    /// The parameters of the function that is declared at the token `name`.
    pub fn of(code: &Code, name: usize) -> Self {
        let mut parameters = Self { types: Vec::new(), required: 0, is_variadic: false };
        if code.word(name + 1) != "(" {
            return parameters;
        }
        for tokens in items_in(code, name + 1, true) {
            let words: Vec<&str> = tokens.iter().map(|&token| code.word(token)).collect();
            let variadic_mark = if code.dialect == Dialect::Java { "..." } else { "vararg" };
            if words.contains(&variadic_mark) {
                parameters.is_variadic = true;
            } else if !words.contains(&"=") {
                parameters.required += 1;
            }
            let after_name = words.iter().skip_while(|&&word| word != ":").skip(1);
            parameters.types.push(after_name.take_while(|&&word| word != "=").copied().collect());
        }
        parameters
    }

    /// Whether a call may have that many arguments. An unknown number may be right.
    pub fn accept(&self, arguments: Option<usize>) -> bool {
        let Some(count) = arguments else { return true };
        self.required <= count && (self.is_variadic || count <= self.types.len())
    }
}

/// How many arguments follow the token `name`, if it is called and that is plain to see.
pub fn argument_count(code: &Code, name: usize) -> Option<usize> {
    let open = name + 1;
    if code.word(open) != "(" {
        return None;
    }
    let count = items_in(code, open, false).len();
    if code.dialect == Dialect::Java {
        return Some(count);
    }
    // Commas also part the supertypes of an object, and a label may come before a lambda.
    let after = code.tokens[open].last + 1;
    let has_object = code.siblings(open + 1).any(|token| code.word(token) == "object");
    if has_object || code.word(after + 1) == "@" || code.before(name) == "by" {
        return None;
    }
    Some(count + usize::from(code.word(after) == "{"))
}

/// The outermost tokens of each item in the list that opens at `open`.
fn items_in(code: &Code, open: usize, are_parameters: bool) -> Vec<Vec<usize>> {
    let mut items = vec![Vec::new()];
    let mut end_of_types = open;
    for token in code.siblings(open + 1).take_while(|&token| token < code.tokens[open].last) {
        if code.word(token) == "<"
            && token > end_of_types
            && let Some(close) = end_of_type_arguments(code, token)
            && (are_parameters || !is_operand(code, close + 1))
        {
            end_of_types = close;
        }
        if code.word(token) == "," && token > end_of_types {
            items.push(Vec::new());
        } else if let Some(item) = items.last_mut() {
            item.push(token);
        }
    }
    items.retain(|item| !item.is_empty());
    items
}

/// Whether the token after a `>` shows that it compares, as in `f(a < b, c > d)`.
fn is_operand(code: &Code, index: usize) -> bool {
    !matches!(code.word(index), "(" | ")" | "{" | "[" | "," | "." | "::" | "?")
}

/// The `>` that closes the `<` at `open`, if only types stand between them.
pub fn end_of_type_arguments(code: &Code, open: usize) -> Option<usize> {
    let mut depth = 0;
    for index in code.siblings(open) {
        match code.word(index) {
            "<" => depth += 1,
            ">" if depth == 1 => return Some(index),
            ">" => depth -= 1,
            "," | "." | "?" | "*" | "[" | "(" | "->" => {}
            _ if code.is_name(index) => {}
            _ => return None,
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::Dialect::{Java, Kotlin};
    use super::*;

    #[test]
    fn arguments_are_counted() {
        let cases = [
            (Java, "f()", Some(0)),
            (Java, "f(g(a, b), new int[] {1, 2})", Some(2)),
            (Java, "f(new HashMap<A, List<B>>(), c)", Some(2)),
            (Java, "f(a < b, c > d)", Some(2)),
            (Kotlin, "f(a, \"${g(b, c)}\",) { d, e -> d }", Some(3)),
            (Kotlin, "f(object : A, B {})", None),
            (Kotlin, "f<A>(b)", None),
        ];
        for (dialect, text, expected) in cases {
            assert_eq!(argument_count(&Code::new(text.to_owned(), dialect), 0), expected, "{text}");
        }
    }

    #[test]
    fn parameters_accept_some_numbers_of_arguments() {
        let cases: [(_, _, &[usize]); 4] = [
            (Java, "f(Map<A, B> a, int[] b)", &[2]),
            (Java, "f(int a, int... b)", &[1, 2, 3]),
            (Kotlin, "f(a: Map<A, (B) -> C>, b: Boolean = 1 < 2)", &[1, 2]),
            (Kotlin, "f(vararg a: Int)", &[0, 1, 2, 3]),
        ];
        for (dialect, text, expected) in cases {
            let parameters = Parameters::of(&Code::new(text.to_owned(), dialect), 0);
            let accepted: Vec<usize> = (0..4).filter(|&it| parameters.accept(Some(it))).collect();
            assert_eq!(accepted, expected, "{text}");
        }
    }
}
