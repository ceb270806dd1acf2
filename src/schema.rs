//! JSON Schemas of machines and studies, for editors. They know each key and its kind of value,
//! in the spelling that `show` prints, but not the limits or which keys go together.

use crate::boards::BoardName;
use crate::figures;
use crate::parts::{PRESETS, Parts};
use crate::run::seeds::MOST_SEEDS;
use clap::ValueEnum;
use ocube_config::{Key, Keys, Kind, Need, Result, one_of};
use ocube_sim::Figure;
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;

/// The latest that editors know well.
const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

/// The start of a pattern: digits, perhaps grouped, with any fraction and exponent.
const NUMBER: &str = "^[0-9.][0-9.,_ ]*([eE][-+]?[0-9]+)? *";

/// The schema of a machine's file.
pub fn machine(parts: &Parts) -> Result<Value> {
    Ok(Schema(parts.keys()?).machine())
}

pub fn study(parts: &Parts) -> Result<Value> {
    Ok(Schema(parts.keys()?).study(&parts.figures()))
}

struct Schema(Keys);

impl Schema {
    fn machine(&self) -> Value {
        self.document("An ocube machine", self.closed_section("", reference))
    }

    fn study(&self, figures: &[Figure]) -> Value {
        let presets: Vec<_> = PRESETS.iter().map(|(name, _)| name).collect();
        let named = json!({"anyOf": [{"enum": presets}, {"type": "string"}]});
        let (keys, vary) = (
            self.closed_section("", reference),
            self.closed_section("", varied),
        );
        let mut series = keys.clone();
        series["properties"]["base"] = named.clone();
        series["properties"]["vary"] = vary.clone();
        let boards = BoardName::value_variants().iter().map(|it| it.board().name);
        let (text, nothing) = (json!({"type": "string"}), json!({"type": "null"}));
        let figures: Vec<_> = figures::all(figures)
            .iter()
            .map(|figure| figure.key)
            .collect();
        let x = [&figures[..], &self.all_paths(), &["series"]].concat();
        let entry = format!("^({})\\.", Vec::from_iter(self.maps()).join("|"));
        let entry = json!({"type": "string", "pattern": entry});
        let x = json!({"anyOf": [{"enum": BTreeSet::from_iter(x)}, entry]});
        let mut plot =
            closed(json!({"x": x, "y": one_or_more(json!({"enum": figures})), "title": text}));
        plot["required"] = json!(["y"]);
        let properties = json!({
            "title": text,
            "base": {"anyOf": [named, keys]},
            "set": keys,
            "series": by_name(&named, json!({"anyOf": [named, series, nothing]})),
            "vary": vary,
            "seeds": {"type": "integer", "minimum": 1, "maximum": MOST_SEEDS},
            "saturation": kind(&Kind::Flag),
            "cost": {"enum": boards.collect::<Vec<_>>()},
            "liberty": text,
            "outside": by_name(&text, text.clone()),
            "plots": one_or_more(plot),
        });
        let mut study = self.document("An ocube study", closed(properties));
        for path in self.all_paths() {
            study["definitions"][format!("vary.{path}")] = self.values(path);
        }
        for path in self.maps() {
            let forms = list_or_range(reference(&format!("{path}.*")));
            study["definitions"][format!("vary.{path}.*")] = json!({"anyOf": forms});
        }
        study
    }

    /// What `vary` takes for a key or a section.
    fn values(&self, path: &str) -> Value {
        let mut forms = list_or_range(reference(path));
        match self.0.key(path) {
            None => forms.push(self.closed_section(&format!("{path}."), varied)),
            Some(key) if key.kind.is_map() => forms.push(
                json!({"type": "object", "additionalProperties": varied(&format!("{path}.*"))}),
            ),
            Some(_) => {}
        }
        json!({"anyOf": forms})
    }

    fn maps(&self) -> impl Iterator<Item = &'static str> {
        (self.0.all().filter(|key| key.kind.is_map())).map(|key| key.path)
    }

    /// The keys of [`Self::keys_in`], and the entries of maps under their dotted names.
    fn closed_section(&self, prefix: &str, schema: fn(&str) -> Value) -> Value {
        let mut section = closed(self.keys_in(prefix, schema));
        for path in self.maps() {
            if let Some(name) = path.strip_prefix(prefix) {
                let pattern = format!("^{}\\.", name.replace('.', "\\."));
                section["patternProperties"][pattern] = schema(&format!("{path}.*"));
            }
        }
        section
    }

    fn document(&self, title: &str, keys: Value) -> Value {
        let define = |path: &str| {
            (
                path.into(),
                self.0
                    .key(path)
                    .map_or_else(|| self.section(path), |key| self.key(key)),
            )
        };
        let entries = self.maps().map(|path| (format!("{path}.*"), entry()));
        let definitions = self.all_paths().into_iter().map(define).chain(entries);
        let mut document = json!({"$schema": DIALECT, "title": title});
        for (name, value) in keys.as_object().into_iter().flatten() {
            document[name] = value.clone();
        }
        document["definitions"] = definitions.collect::<Map<_, _>>().into();
        document
    }

    /// Of every key, and of every section that holds one. A section comes more than once.
    fn all_paths(&self) -> Vec<&'static str> {
        let with_sections = |path: &'static str| {
            (path.match_indices('.').map(|(end, _)| &path[..end])).chain([path])
        };
        self.0
            .all()
            .flat_map(|key| with_sections(key.path))
            .collect()
    }

    /// All whose path starts with `prefix`, however deep, since a name may be dotted.
    fn keys_in(&self, prefix: &str, schema: fn(&str) -> Value) -> Map<String, Value> {
        let property = |path: &str| Some((path.strip_prefix(prefix)?.into(), schema(path)));
        self.all_paths().into_iter().filter_map(property).collect()
    }

    fn section(&self, path: &str) -> Value {
        let mut keys = self.closed_section(&format!("{path}."), reference);
        let part = |name| self.0.key(&format!("{path}.{name}"));
        if part("sd").is_none() {
            // All of its keys may be commented out.
            keys["type"] = json!(["object", "null"]);
        }
        match part("mean").or(part("fraction")) {
            Some(main) => json!({"anyOf": [keys, reference(main.path)]}),
            None => keys,
        }
    }

    fn key(&self, key: &Key) -> Value {
        let mut schema = match key.kind {
            Kind::Part => json!({"enum": self.0.parts(key)}),
            _ => kind(&key.kind),
        };
        if let Some(default) = key.default {
            schema["default"] = serde_json::from_str(default).unwrap_or(json!(default));
        }
        let condition = |start: &str, need: &Need| {
            format!(
                "{start} `{}` is {}.",
                need.key.path,
                one_of(need.words.iter().copied())
            )
        };
        let (need, mut owners) = (self.0.need(key), self.0.owners(key).iter());
        // A key's own need says the same as a quiet choice, in words that more users know.
        let first = owners
            .next()
            .filter(|it| !(it.is_quiet() && need.is_some()));
        let needs = first
            .into_iter()
            .chain(need)
            .map(|it| condition("Only if", it));
        let others = owners.map(|it| condition("Or if", it));
        let replaces = (key.replaces.iter()).map(|other| format!("In place of `{}`.", other.path));
        let description: Vec<_> = needs.chain(others).chain(replaces).collect();
        if !description.is_empty() {
            schema["description"] = json!(description.join(" "));
        }
        schema
    }
}

/// Files that are their own names, or a map from names.
fn by_name(file: &Value, value: Value) -> Value {
    one_or_more(json!({"anyOf": [file, {"type": "object", "additionalProperties": value}]}))
}

fn list_or_range(one: Value) -> Vec<Value> {
    let times = json!({"type": "number", "exclusiveMinimum": 1});
    let mut range = closed(json!({"from": one, "to": one, "step": one, "times": times}));
    range["required"] = json!(["from", "to"]);
    range["oneOf"] = json!([{"required": ["step"]}, {"required": ["times"]}]);
    vec![one_or_more(one), range]
}

/// The value of one entry of a map.
fn entry() -> Value {
    json!({"type": ["string", "number", "boolean", "null"]})
}

fn one_or_more(one: Value) -> Value {
    json!({"anyOf": [one, {"type": "array", "items": one}]})
}

fn closed(properties: impl Into<Value>) -> Value {
    json!({"type": "object", "properties": properties.into(), "additionalProperties": false})
}

fn reference(path: &str) -> Value {
    json!({"$ref": format!("#/definitions/{path}")})
}

fn varied(path: &str) -> Value {
    reference(&format!("vary.{path}"))
}

fn kind(kind: &Kind) -> Value {
    // YAML takes `65_536` for text.
    let grouped = "^[0-9]{1,3}([,_ ][0-9]{3})*$";
    let whole = json!({"type": ["integer", "string"], "minimum": 0, "pattern": grouped});
    let with_unit =
        |units: &str| json!({"type": "string", "pattern": format!("{NUMBER}({units})$")});
    match kind {
        Kind::Word(words) => json!({"enum": words}),
        Kind::Flag => json!({"enum": [true, false, "yes", "no", "on", "off"]}),
        Kind::Whole => whole,
        Kind::WholeOrAuto => json!({"anyOf": [{"const": "auto"}, whole]}),
        Kind::Number => json!({"type": "number", "minimum": 0}),
        Kind::Fraction => json!({"type": "number", "minimum": 0, "maximum": 1}),
        Kind::Bits => json!({"type": ["number", "string"], "minimum": 0, "pattern": grouped}),
        Kind::Bytes => json!({"anyOf": [whole, with_unit("([kKMG]i?)?B")]}),
        Kind::Time => json!({"anyOf": [with_unit("[nuµμm]?s|cycles?"), {"const": 0}]}),
        Kind::Rate(units) => match units.parse("1 Hz") {
            Ok(_) => with_unit("[kMG]?Hz"),
            Err(_) => with_unit("[kMG]?(bit/s|bps)"),
        },

        Kind::Shape => json!({"type": "array", "items": whole, "minItems": 1}),
        Kind::Nodes => json!({"anyOf": [whole, {"type": "array", "items": whole, "minItems": 1}]}),
        Kind::Edges => {
            json!({"type": "array", "items": {"type": "array", "items": whole, "minItems": 2, "maxItems": 4}})
        }
        Kind::Records(fields) => {
            let properties: Value = fields
                .iter()
                .map(|(name, it)| (*name, self::kind(it)))
                .collect();
            let record = json!({"type": "object", "properties": properties, "required": [fields[0].0], "additionalProperties": false});
            let entry = json!({"anyOf": [record, self::kind(&fields[0].1)]});
            json!({"anyOf": [entry, {"type": "array", "items": entry}]})
        }
        Kind::Files => one_or_more(json!({"type": "string"})),
        Kind::NamedTexts | Kind::NamedPaths => {
            json!({"type": ["object", "null"], "additionalProperties": entry()})
        }
        _ => json!({"type": "string"}),
    }
}
