//! Keeps what rust-hdl's macros drop from a block's source. Use it through `ocube_netlist::prelude`.

mod documented;
mod radix;

use proc_macro::TokenStream;

/// Makes the doc comments of a block's or an interface's fields the comments of its Verilog ports.
///
/// - `#[documented_as(Other)]` on an interface takes the comments of its other end.
/// - `#[radix(16)]` on a field, or 2 or 10, is the base of the constants that meet it.
#[proc_macro_derive(Documented, attributes(documented_as, radix))]
pub fn derive_documented(item: TokenStream) -> TokenStream {
    let derived = syn::parse(item).and_then(|input| documented::derive(&input));
    derived
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Goes above `#[hdl_gen]`, so that each literal keeps its base in Verilog.
#[proc_macro_attribute]
pub fn keep_radix(_: TokenStream, update: TokenStream) -> TokenStream {
    radix::mark(update.into()).into()
}
