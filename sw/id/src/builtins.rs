//! The functions that every program has. Those that start with `#` are for the parser.

/// In a type, `a` is any, `number` is `int` or `float`, `scalar` is one of those, `bool` or an object,
/// and `thing` is an object. Each arrow is one argument.
pub const BUILTINS: &[(&str, &str)] = &[
    ("+", ARITHMETIC),
    ("-", ARITHMETIC),
    ("*", ARITHMETIC),
    ("/", ARITHMETIC),
    ("min", ARITHMETIC),
    ("max", ARITHMETIC),
    ("abs", "number -> number"),
    ("#negate", "number -> number"),
    ("mod", "int -> int -> int"),
    ("<", ORDER),
    ("<=", ORDER),
    (">", ORDER),
    (">=", ORDER),
    ("==", "scalar -> scalar -> bool"),
    ("<>", "scalar -> scalar -> bool"),
    ("not", "bool -> bool"),
    ("float", "int -> float"),
    ("truncate", "float -> int"),
    ("hd", "list a -> a"),
    ("tl", "list a -> list a"),
    ("length", "list a -> int"),
    ("I_array", "(int, int) -> array a"),
    ("M_array", "(int, int) -> m_array a"),
    ("I_matrix", "((int, int), (int, int)) -> matrix a"),
    ("M_matrix", "((int, int), (int, int)) -> m_matrix a"),
    ("bounds", "array a -> (int, int)"),
    ("matrix_bounds", "matrix a -> ((int, int), (int, int))"),
    ("drop", "thing -> void"),
    ("#read1", "array a -> int -> a"),
    ("#read2", "matrix a -> int -> int -> a"),
    ("#take1", "m_array a -> int -> a"),
    ("#take2", "m_matrix a -> int -> int -> a"),
    ("#write1", "array a -> int -> a -> void"),
    ("#write2", "matrix a -> int -> int -> a -> void"),
    ("#put1", "m_array a -> int -> a -> void"),
    ("#put2", "m_matrix a -> int -> int -> a -> void"),
    ("#int", "int -> int"),
    ("#plus", "int -> int -> int"),
    ("#at_most", "int -> int -> bool"),
    ("#is_cons", "list a -> bool"),
    ("#head", "list a -> a"),
    ("#tail", "list a -> list a"),
    ("#hole", "hole a"),
    ("#emit", "hole a -> a -> hole a"),
    ("#close", "hole a -> list a -> void"),
    ("#contents", "hole a -> list a"),
];

const ARITHMETIC: &str = "number -> number -> number";
const ORDER: &str = "number -> number -> bool";

pub fn arity(builtin: usize) -> usize {
    BUILTINS[builtin].1.matches("->").count()
}
