//! A constraint of `gen/cases.gen` on a generator's arguments, such as `1 <= $N <= 1000`.

const OPERATOR_CHARACTERS: [char; 3] = ['<', '>', '='];

/// Whether `constraint` is false for these variables, each a name and a value. A comparison that has
/// an unknown variable in it is not.
pub fn is_violated(constraint: &str, variables: &[(&str, &str)]) -> bool {
    let compact: String = constraint.split_whitespace().collect();
    let operands = compact.split(OPERATOR_CHARACTERS).filter(|operand| !operand.is_empty());
    let values: Vec<Option<i64>> = operands.map(|operand| value_of(operand, variables)).collect();
    let operators =
        compact.split(|it| !OPERATOR_CHARACTERS.contains(&it)).filter(|it| !it.is_empty());
    for (pair, operator) in values.windows(2).zip(operators) {
        if let [Some(left), Some(right)] = pair
            && !holds(*left, operator, *right)
        {
            return true;
        }
    }
    false
}

fn value_of(operand: &str, variables: &[(&str, &str)]) -> Option<i64> {
    match operand.strip_prefix('$') {
        Some(name) => variables.iter().find(|(known, _)| *known == name)?.1.parse().ok(),
        None => operand.parse().ok(),
    }
}

fn holds(left: i64, operator: &str, right: i64) -> bool {
    match operator {
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        ">=" => left >= right,
        _ => left == right,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_comparison_of_a_chain_has_to_hold() {
        let table = [
            ("1 <= $N <= 5", false),
            ("1<=$N<5", true),
            ("$M > $N", true),
            ("-3 = $M", false),
            ("$N >= $K >= 9", false),
        ];
        for (constraint, expected) in table {
            assert_eq!(
                is_violated(constraint, &[("N", "5"), ("M", "-3")]),
                expected,
                "{constraint}"
            );
        }
    }
}
