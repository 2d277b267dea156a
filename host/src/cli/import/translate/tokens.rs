//! Tells tokens from harmless text, by the name that they go under and by their look.

const PASSWORD_NAMES: &str = "password passwd passphrase secret token apikey";
/// Under these a short value is more often a setting: `PROJECT_KEY=OPS`, `--auth oauth`.
const LOOSE_NAMES: &str = "key keys auth bearer cookie credential credentials jwt sig signature";
/// A name that starts or ends so is about a token rather than one.
const FIRST_WORDS: &str = "no use with skip allow enable disable max require";
const LAST_WORDS: &str = "file path dir url uri endpoint host port type mode method provider name \
    user username email id ids env header prefix scope scopes region enabled limit ttl timeout \
    expiry commit sha sha256 rev version";
const SETTINGS: &str = "true false yes no on off none null 0 1";
const SCHEMES: &str = "bearer basic token apikey bot";
const ISSUERS: &str = "ghp_ gho_ ghu_ ghs_ github_pat_ glpat- xoxb- xoxp- xoxc- xapp- sk- sk_ rk_ \
    AKIA ASIA AIza eyJ hf_ ntn_ lin_api_ sbp_ tvly- pplx- figd_";

pub fn is_among(word: &str, list: &str) -> bool {
    list.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

/// Of `--api-key`, `API_KEY` and `apiKey` alike, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for c in name.chars() {
        if after_lower && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
        after_lower = c.is_ascii_lowercase();
    }
    spaced.split_whitespace().map(Into::into).collect()
}

fn describes_something_else(words: &[String]) -> bool {
    words.first().is_some_and(|it| is_among(it, FIRST_WORDS))
        || words.last().is_some_and(|it| is_among(it, LAST_WORDS))
}

/// The length from which a value under this name is a token, if it ever is.
fn shortest_under(name: &str) -> Option<usize> {
    let words = words(name);
    let is_password = |word: &String| {
        is_among(word, "pass pwd pw pat authorization")
            || PASSWORD_NAMES.split(' ').any(|it| word.ends_with(it))
    };
    if describes_something_else(&words) {
        None
    } else if words.iter().any(is_password) || words.ends_with(&["api".into(), "key".into()]) {
        Some(1)
    } else {
        words.iter().any(|word| is_among(word, LOOSE_NAMES)).then_some(8)
    }
}

pub fn is_token_name(name: &str) -> bool {
    shortest_under(name).is_some()
}

/// Whether the name makes the value a token.
pub fn is_named(name: &str, value: &str) -> bool {
    // The program fills these in from its own variables.
    let is_reference = value.strip_prefix('$').is_some_and(|it| match it.strip_prefix('{') {
        Some(braced) => braced.strip_suffix('}').is_some_and(is_name),
        None => is_name(it) && !it.contains(char::is_lowercase) && is_token_name(it),
    });
    shortest_under(name).is_some_and(|shortest| value.len() >= shortest)
        && !(is_among(value, SETTINGS) || is_reference || is_path(value))
        && !value.starts_with("--")
}

fn is_path(text: &str) -> bool {
    let has_start = ["~/", "./", "../"].iter().any(|it| text.starts_with(it))
        || text.get(1..3) == Some(":\\")
        || (text.starts_with('/') && text[1..].contains('/'));
    // Base64 has slashes too.
    let is_base64 = text.len() >= 32
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "/+=".contains(c))
        && changes(text) * 3 >= text.len();
    let is_file = text.rsplit_once('.').is_some_and(|it| is_among(it.1, "json pem p12 yaml yml"));
    (has_start || is_file) && !is_base64 && !text.contains("://") && !text.contains('=')
}

/// How often it goes between digits, capitals and the rest, which words seldom do.
fn changes(text: &str) -> usize {
    let class = |c: u8| (c.is_ascii_digit(), c.is_ascii_uppercase());
    text.as_bytes().windows(2).filter(|pair| class(pair[0]) != class(pair[1])).count()
}

fn is_issued(word: &str) -> bool {
    let mut rests = ISSUERS.split_whitespace().filter_map(|issuer| word.strip_prefix(issuer));
    rests.any(|rest| {
        rest.len() >= 12 && rest.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
    })
}

fn is_random(word: &str) -> bool {
    let is_uuid = word.len() == 36 && uuid::Uuid::try_parse(word).is_ok();
    is_uuid
        || word.split(|c: char| !c.is_ascii_alphanumeric()).any(|run| {
            let has_digit = run.contains(|c: char| c.is_ascii_digit());
            run.len() >= 20 && changes(run) * if has_digit { 4 } else { 2 } >= run.len()
        })
}

/// Each word of a text, after the name that it is the value of, if any.
fn named_words<'a>(label: &'a str, text: &'a str) -> Vec<(&'a str, &'a str)> {
    let is_gap = |c: char| c.is_whitespace() || "\"'`,;&?=:[]\\".contains(c);
    let (mut pairs, mut name, mut is_assigned) = (Vec::new(), label, true);
    for piece in text.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        let gap = &piece[word.len()..];
        if word.eq_ignore_ascii_case("bearer") && gap == " " {
            (name, is_assigned) = ("token", true);
        } else if !(matches!(word, "" | "{" | "}") || is_among(word, SCHEMES) && gap == " ") {
            pairs.push((if is_assigned { name } else { "" }, word));
            // In `image@sha256:…` the name is what follows the `@`.
            name = word.rsplit('@').next().filter(|it| is_name(it)).unwrap_or_default();
            is_assigned = word.starts_with("--");
        }
        is_assigned |= gap == "=" || gap == ":";
    }
    pairs
}

/// The tokens inside a longer text: a URL, JSON, a connection string or a shell's script.
pub fn within<'a>(label: &'a str, text: &'a str) -> Vec<&'a str> {
    // Go's drivers take `user:password@tcp(host)`, with no scheme.
    let addresses = text.split("://").skip(usize::from(!text.contains("@tcp(")));
    let mut found: Vec<_> = addresses.filter_map(url_password).collect();
    let has_url = text.contains("://");
    for (name, word) in named_words(label, text) {
        if is_named(name, word) {
            found.push(word);
        } else if has_url || !is_path(word) {
            // After an `@` comes a host, a version or a commit.
            let word = word.rsplit_once('@').map_or(word, |(before, _)| before);
            let is_id = !word.contains('/') && describes_something_else(&words(name));
            let parts = word.split(['/', '#']);
            found.extend(parts.filter(|part| is_issued(part) || (!is_id && is_random(part))));
        }
    }
    found
}

/// From the text after `://`. A password may hold an unescaped `/`, `?` or `@`.
fn url_password(rest: &str) -> Option<&str> {
    let (user, password) = rest.split_whitespace().next()?.rsplit_once('@')?.0.split_once(':')?;
    let is_port = password.split_once('/').is_some_and(|it| it.0.parse::<u16>().is_ok());
    (!user.contains('/') && !is_port && !password.is_empty()).then_some(password)
}

fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
}

/// `NAME=value` or `Name: value`, but not a URL.
pub fn assignment(text: &str) -> Option<(&str, &str)> {
    let (name, value) = text.split_once(['=', ':'])?;
    let is_url = text[name.len()..].starts_with("://");
    (is_name(name) && !is_url).then_some((name, value.trim_start()))
}

/// The end of `text` that must be stored, and the nearest name for it. `label` is the variable,
/// header or flag that the text is the value of.
pub fn find<'a>(mut label: &'a str, mut text: &'a str) -> Option<(&'a str, &'a str)> {
    // As deep as `--env=HEADER=Authorization: Bearer x`.
    for _ in 0..4 {
        let bare = without_scheme(text);
        if is_named(label, bare.trim()) {
            return Some((label, bare));
        }
        match assignment(text) {
            Some((name, value)) if !is_issued(name) && !is_random(name) => {
                // In `123456:AAH…` and `user:key` both halves are the token.
                if text[name.len()..].starts_with(':') && !is_token_name(name) {
                    break;
                }
                (label, text) = (name, value);
            }
            _ => break,
        }
    }
    (!within(label, text).is_empty()).then(|| (label, without_scheme(text)))
}

/// What follows `Bearer ` and the like.
pub fn without_scheme(text: &str) -> &str {
    match text.trim_start().split_once(' ') {
        Some((scheme, rest)) if is_among(scheme, SCHEMES) => rest.trim_start(),
        _ => text,
    }
}
