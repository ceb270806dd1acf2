//! `ocube cc`: the C compiler, with a node's headers and libraries.

use super::arguments::Cc;
use crate::Parts;
use crate::failure::explain_tool;
use ocube_c::Compiler;
use ocube_config::{Diagnostic, Result};

pub fn cc(parts: &Parts, arguments: &Cc) -> Result<()> {
    let compiler = Compiler::find(&parts.c_headers()).map_err(explain_tool)?;
    let status = compiler.command(&arguments.arguments).status();
    match status
        .map_err(|cause| explain_tool(compiler.missing(cause)))?
        .success()
    {
        true => Ok(()),
        false => Err(Diagnostic::bad_input("the compiler has failed")),
    }
}
