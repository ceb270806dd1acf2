//! Lists a struct's fields with their doc comments and bases.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Error, Expr, Field, Lit, LitInt, Meta, Path, Visibility};

pub fn derive(input: &DeriveInput) -> Result<TokenStream, Error> {
    let Data::Struct(block) = &input.data else {
        let reason = "only a block or an interface can be `Documented`";
        return Err(Error::new_spanned(&input.ident, reason));
    };
    let docs = match attribute(&input.attrs, "documented_as") {
        Some(other) => {
            let other: Path = other.parse_args()?;
            quote!(<#other as Documented>::field_docs())
        }
        None => {
            let fields = block.fields.iter().map(describe);
            let fields = fields.collect::<Result<Vec<_>, _>>()?;
            quote!(::std::vec![#(#fields),*])
        }
    };
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    Ok(quote! {
        impl #parameters Documented for #name #arguments #bounds {
            fn field_docs() -> ::std::vec::Vec<FieldDoc> {
                #docs
            }
        }
    })
}

fn describe(field: &Field) -> Result<TokenStream, Error> {
    let name = field.ident.as_ref().map(ToString::to_string);
    let (name, comment) = (name.unwrap_or_default(), first_paragraph(&field.attrs));
    let radix = match attribute(&field.attrs, "radix") {
        None => quote!(None),
        Some(radix) => match radix.parse_args::<LitInt>()?.base10_digits() {
            "2" => quote!(Some(FieldRadix::Binary)),
            "10" => quote!(Some(FieldRadix::Decimal)),
            "16" => quote!(Some(FieldRadix::Hexadecimal)),
            other => {
                let reason = format!("a radix is 2, 10 or 16, not {other}");
                return Err(Error::new_spanned(radix, reason));
            }
        },
    };
    // Private fields are state and parts, whose types need not be `Documented`.
    let members = match (&field.vis, &field.ty) {
        (Visibility::Inherited, _) => quote!(::std::vec::Vec::new()),
        (_, port) => quote!(<#port as Documented>::field_docs()),
    };
    Ok(quote!(FieldDoc { name: #name, comment: #comment, radix: #radix, members: #members }))
}

fn attribute<'a>(attributes: &'a [Attribute], name: &str) -> Option<&'a Attribute> {
    attributes.iter().find(|it| it.path().is_ident(name))
}

fn first_paragraph(attributes: &[Attribute]) -> String {
    let docs = attributes.iter().filter(|it| it.path().is_ident("doc"));
    let lines = docs.filter_map(|doc| {
        if let Meta::NameValue(pair) = &doc.meta
            && let Expr::Lit(value) = &pair.value
            && let Lit::Str(line) = &value.lit
        {
            return Some(line.value().trim().to_owned());
        }
        None
    });
    Vec::from_iter(lines.take_while(|line| !line.is_empty())).join(" ")
}
