//! Reads the options of `#[service(...)]` into the service's identity.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use serde_json::{Value, json};
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Error, Ident, ItemImpl, LitStr, Result, Token, Type};

use crate::hooks::Hooks;
use crate::syntax::{documentation, flag, key, refuse, text};

const NEED_KINDS: [&str; 10] = [
    "root",
    "http",
    "tcp",
    "env",
    "upstream",
    "secret",
    "program",
    "service",
    "public",
    "directory",
];
const MAX_NAME_LENGTH: usize = 64;

#[derive(Default)]
pub struct Identity {
    name: Option<LitStr>,
    scope: Option<TokenStream>,
    lifetime: Option<TokenStream>,
    stateless: bool,
    auto_initialize: Option<bool>,
    needs: Vec<Value>,
}

impl Identity {
    pub fn parse(options: TokenStream) -> Result<Self> {
        let mut identity = Self::default();
        syn::meta::parser(|option| identity.read_option(&option)).parse2(options)?;
        Ok(identity)
    }

    fn read_option(&mut self, option: &ParseNestedMeta) -> Result<()> {
        match key(option).as_str() {
            "name" => self.name = Some(text(option)?),
            "scope" => self.scope = Some(scope(&text(option)?)?),
            "lifetime" => self.lifetime = Some(lifetime(&text(option)?)?),
            "stateless" => self.stateless = flag(option)?,
            "auto_initialize" => self.auto_initialize = Some(flag(option)?),
            "needs" => option.parse_nested_meta(|entry| {
                self.needs.push(need(&entry)?);
                Ok(())
            })?,
            _ => {
                return Err(option.error(
                    "unknown option; use `name`, `scope`, `lifetime`, `stateless`, \
                     `auto_initialize` or `needs`",
                ));
            }
        }
        Ok(())
    }

    /// The `identity` function of the `Service` trait.
    pub fn expand(self, block: &ItemImpl, hooks: &Hooks) -> Result<TokenStream> {
        let name = match &self.name {
            Some(name) => checked_name(name.value(), name.span())?,
            None => type_name(&block.self_ty)?,
        };
        let description = documentation(&block.attrs)
            .unwrap_or_else(|| quote!(::core::env!("CARGO_PKG_DESCRIPTION")));
        let scope = self.scope.unwrap_or_else(|| quote!(PerBinding));
        let lifetime = self.lifetime.unwrap_or_else(|| quote!(Shared));
        let auto_initialize = self.auto_initialize.map_or(quote!(None), |on| quote!(Some(#on)));
        let stateless = self.stateless;
        let needs = Value::from(self.needs).to_string();
        let config_schema = hooks.config_schema();
        let offers = &hooks.offers;
        Ok(quote! {
            fn identity() -> ::paddock_sdk::Identity {
                ::paddock_sdk::Identity {
                    name: #name.into(),
                    version: ::core::env!("CARGO_PKG_VERSION").into(),
                    description: #description.into(),
                    scope: ::paddock_sdk::Scope::#scope,
                    auto_initialize: #auto_initialize,
                    lifetime: ::paddock_sdk::Lifetime::#lifetime,
                    stateless: #stateless,
                    config_schema: #config_schema,
                    needs: #needs.into(),
                    offers: ::std::vec![#(#offers.into()),*],
                    extra: None,
                }
            }
        })
    }
}

fn scope(value: &LitStr) -> Result<TokenStream> {
    match value.value().as_str() {
        "per-binding" => Ok(quote!(PerBinding)),
        "singleton" => Ok(quote!(Singleton)),
        _ => refuse(value, r#"the scope is "per-binding" or "singleton""#),
    }
}

fn lifetime(value: &LitStr) -> Result<TokenStream> {
    match value.value().as_str() {
        "shared" => Ok(quote!(Shared)),
        "session" => Ok(quote!(Session)),
        "call" => Ok(quote!(Call)),
        _ => refuse(value, r#"the lifetime is "shared", "session" or "call""#),
    }
}

/// Reads `kind("name", "purpose", flags...)`. There is only one directory, so it takes no name.
fn need(entry: &ParseNestedMeta) -> Result<Value> {
    let kind = key(entry);
    if !NEED_KINDS.contains(&kind.as_str()) {
        return Err(entry.error(format!("a need is one of: {}", NEED_KINDS.join(", "))));
    }
    let is_named = kind != "directory";
    let start = if is_named { r#""name", "# } else { "" };
    let usage = |_| entry.error(format!(r#"write `{kind}({start}"what it is for")`"#));
    let parts;
    syn::parenthesized!(parts in entry.input);
    let mut name = kind.clone();
    if is_named {
        name = parts.parse::<LitStr>().map_err(usage)?.value();
        parts.parse::<Token![,]>().map_err(usage)?;
    }
    let purpose: LitStr = parts.parse().map_err(usage)?;

    let mut need = json!({ "kind": kind, "name": name, "purpose": purpose.value() });
    while parts.parse::<Option<Token![,]>>()?.is_some() && !parts.is_empty() {
        let flag: Ident = parts.parse()?;
        if flag != "optional" && (flag != "write" || kind != "root") {
            return refuse(flag, "a need may be `optional`, and a root may also be `write`");
        }
        need[flag.to_string()] = true.into();
    }
    Ok(need)
}

fn type_name(service: &Type) -> Result<String> {
    if let Type::Path(service) = service
        && let Some(last) = service.path.segments.last()
    {
        return checked_name(last.ident.to_string(), last.ident.span());
    }
    refuse(service, "a service is a struct")
}

fn checked_name(name: String, place: Span) -> Result<String> {
    let valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric())
        && name.len() <= MAX_NAME_LENGTH;
    valid.then_some(name).ok_or_else(|| {
        let rule = "a service's name is up to 64 ASCII letters and digits, starting with a \
                    letter; set one with `name = \"...\"`";
        Error::new(place, rule)
    })
}
