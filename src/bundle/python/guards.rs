//! Tells whether the code around an import is ready for the module to be missing.

use super::code::Code;
use super::statements::opens_main_block;
use super::tokens::Token;

/// The exceptions that a failed import is an instance of.
const IMPORT_ERRORS: [&str; 4] =
    ["ModuleNotFoundError", "ImportError", "Exception", "BaseException"];

/// Whether the statement with this index runs only under a condition, or where a failed import is
/// caught. A function, a class or a loop is no guard.
pub fn is_guarded(code: &Code, index: usize) -> bool {
    let mut statement = &code.statements[index];
    if code.tokens_of(statement).iter().any(|token| token.is("if")) {
        return true;
    }
    while let Some(header) = statement.header {
        if guards_its_body(code, header) {
            return true;
        }
        statement = &code.statements[header];
    }
    false
}

fn guards_its_body(code: &Code, header: usize) -> bool {
    let tokens = code.tokens_of(&code.statements[header]);
    match tokens[0].text.as_str() {
        "if" => !opens_main_block(tokens),
        "elif" | "else" | "case" | "except" => true,
        "try" => catches_import_errors(code, header),
        // This is `with suppress(ImportError):`.
        "with" => names_import_error(tokens),
        _ => false,
    }
}

/// Whether the `try` with this index has an `except` that a failed import goes to.
fn catches_import_errors(code: &Code, index: usize) -> bool {
    let depth = code.statements[index].depth;
    let after_body = code.statements[index + 1..].iter().filter(|it| it.depth <= depth);
    let mut handlers = after_body.map(|it| code.tokens_of(it)).take_while(|it| it[0].is("except"));
    handlers.any(|handler| matches!(handler, [_except, _colon]) || names_import_error(handler))
}

fn names_import_error(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| IMPORT_ERRORS.contains(&token.text.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_condition_or_a_fitting_handler_guards_an_import() {
        let cases = [
            ("def f():\n  import a", false),
            ("class A:\n  for i in b:\n    with c: import a", false),
            ("if __name__ == '__main__':\n  def f(): import a", false),
            ("try: import a\nfinally: pass\ntry: b\nexcept: pass", false),
            ("try: import a\nexcept ValueError: pass", false),
            ("try: import a\nexcept ValueError: pass\nexcept (E, ImportError): pass", true),
            ("def f():\n  try: import a\n  except: pass", true),
            ("def f():\n  if b: import a", true),
            ("with suppress(ImportError): import a", true),
            ("try: b\nexcept E: import a", true),
        ];
        for (source, expected) in cases {
            let code = Code::new(source.as_bytes(), true);
            let import = code.statements.iter().position(|it| code.tokens_of(it)[0].is("import"));
            assert_eq!(is_guarded(&code, import.unwrap()), expected, "{source}");
        }
    }
}
