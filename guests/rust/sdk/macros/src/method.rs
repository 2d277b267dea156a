//! Turns a `pub fn` into a method's description and its branch of the dispatch.

use heck::ToUpperCamelCase;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use serde_json::{Map, Value};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{FnArg, ImplItemFn, LitStr, Result, ReturnType, Type};

use crate::parameter::Parameter;
use crate::syntax::{
    check_callable, documentation, flag, input_derives, key, optional_string, refuse, text,
};

const MAX_NAME_LENGTH: usize = 128;
const MAX_ALIAS_LENGTH: usize = 64;

pub struct Method {
    pub name: String,
    /// The struct that the arguments are parsed into.
    pub arguments_struct: TokenStream,
    /// A statement that adds the method to `methods`.
    pub description: TokenStream,
    /// A match arm that runs the method on the JSON in `arguments`.
    pub dispatch: TokenStream,
}

/// What `#[method(...)]` says.
#[derive(Default)]
struct Options {
    name: Option<String>,
    extra: Map<String, Value>,
    annotations: Map<String, Value>,
}

impl Method {
    pub fn parse(function: &ImplItemFn) -> Result<Self> {
        let signature = &function.sig;
        check_callable(signature)?;
        let options = Options::parse(function)?;
        let name = method_name(function, options.name)?;
        let parameters = parameters(function)?;
        let returns = returns(&signature.output)?;

        let ident = &signature.ident;
        let conditions: Vec<_> =
            function.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")).collect();
        let arguments_type = format_ident!("__{}Arguments", name);
        let lifetime = parameters.iter().any(|p| p.borrows).then(|| quote!(<'json>));
        let fields = parameters.iter().map(|parameter| &parameter.field);
        let arguments = parameters.iter().map(|parameter| &parameter.argument);
        let derives = input_derives();
        let description = documentation(&function.attrs).unwrap_or_else(|| quote!(""));
        let annotations = optional_object(options.annotations);
        let extra = optional_object(options.extra);
        let encoder = quote_spanned!(signature.output.span()=> #returns.success().encoder());

        Ok(Self {
            arguments_struct: quote! {
                #(#conditions)*
                #derives
                #[serde(deny_unknown_fields)]
                #[allow(non_camel_case_types)]
                struct #arguments_type #lifetime { #(#fields),* }
            },
            description: quote! {
                #(#conditions)*
                methods.push(::paddock_sdk::Method {
                    name: #name.into(),
                    description: #description.into(),
                    input_schema: ::paddock_sdk::__private::input_schema::<#arguments_type>(),
                    output_schema: #encoder.schema(),
                    annotations: #annotations,
                    extra: #extra,
                });
            },
            dispatch: quote! {
                #(#conditions)*
                #name => {
                    #[allow(unused_variables)]
                    let arguments: #arguments_type =
                        ::paddock_sdk::__private::parse_arguments(arguments)?;
                    #encoder.encode(#returns.settle(Self::#ident(self, #(#arguments),*))?)
                }
            },
            name,
        })
    }
}

impl Options {
    fn parse(function: &ImplItemFn) -> Result<Self> {
        let mut options = Self::default();
        for attribute in function.attrs.iter().filter(|a| a.path().is_ident("method")) {
            attribute.parse_nested_meta(|option| options.read(&option))?;
        }
        Ok(options)
    }

    fn read(&mut self, option: &ParseNestedMeta) -> Result<()> {
        let mut hint = |name: &str| {
            self.annotations.insert(name.into(), flag(option)?.into());
            Ok(())
        };
        match key(option).as_str() {
            "read_only" => hint("readOnlyHint"),
            "destructive" => hint("destructiveHint"),
            "idempotent" => hint("idempotentHint"),
            "open_world" => hint("openWorldHint"),
            "name" => text(option).map(|name| self.name = Some(name.value())),
            "title" => text(option).map(|title| self.add_extra("title", &title)),
            "alias" => checked_alias(text(option)?).map(|alias| self.add_extra("alias", &alias)),
            _ => Err(option.error(
                "unknown option; use `read_only`, `destructive`, `idempotent`, `open_world`, \
                 `title`, `name` or `alias`",
            )),
        }
    }

    fn add_extra(&mut self, key: &str, value: &LitStr) {
        self.extra.insert(key.into(), value.value().into());
    }
}

fn checked_alias(alias: LitStr) -> Result<LitStr> {
    let allowed = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    if (1..=MAX_ALIAS_LENGTH).contains(&alias.value().len()) && alias.value().chars().all(allowed) {
        return Ok(alias);
    }
    refuse(alias, "an alias is 1 to 64 ASCII letters, digits, `_` and `-`")
}

fn optional_object(object: Map<String, Value>) -> TokenStream {
    optional_string((!object.is_empty()).then(|| Value::from(object).to_string()))
}

fn method_name(function: &ImplItemFn, chosen: Option<String>) -> Result<String> {
    let ident = &function.sig.ident;
    let written = ident.unraw().to_string();
    let is_derived_tool = chosen.is_none() && written.starts_with("to_");
    let name = chosen.unwrap_or_else(|| written.to_upper_camel_case());

    if !name.starts_with(|c: char| c.is_ascii_alphabetic())
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        || name.len() > MAX_NAME_LENGTH
    {
        let rule = "a method's name is up to 128 ASCII letters, digits and `_`, starting with a \
                    letter";
        return refuse(ident, rule);
    }
    if is_derived_tool && !name[2..].starts_with(|c: char| c.is_ascii_uppercase()) {
        return refuse(ident, &format!("`{name}` would not be a tool: put a letter after `to_`"));
    }
    Ok(name)
}

fn parameters(function: &ImplItemFn) -> Result<Vec<Parameter>> {
    let typed = function.sig.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(parameter) => Some(parameter),
        FnArg::Receiver(_) => None,
    });
    typed.map(Parameter::parse).collect()
}

/// The marker through which the compiler picks how the return type is sent.
fn returns(output: &ReturnType) -> Result<TokenStream> {
    let ty = match output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, ty) if matches!(**ty, Type::ImplTrait(_)) => {
            return refuse(ty, "a schema needs a concrete type");
        }
        ReturnType::Type(_, ty) => quote!(#ty),
    };
    Ok(quote_spanned!(output.span()=> ::paddock_sdk::__private::returns::<#ty>()))
}
