//! millpond's own things, placed in an editor. Each becomes the keys of a scene's table, so the two
//! take the same keys and are checked alike.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::detect::{numbers, snake_case};
use super::error::{LevelError, quoted};
use super::objects::{Object, ObjectShape};

/// The classes, each with its section.
pub const CLASSES: [(&str, &str); 6] = [
    ("MillpondSource", "source"),
    ("MillpondForce", "force"),
    ("MillpondWaveMaker", "wave_maker"),
    ("MillpondLink", "link"),
    ("MillpondEntity", "entity"),
    ("MillpondSolid", "solid"),
];
const TEXT_KEYS: [&str; 4] = ["name", "pool", "from", "to"];

#[derive(Clone, Debug)]
pub struct Thing {
    pub class: &'static str,
    pub section: &'static str,
    pub name: Option<String>,
    /// All but its name, as TOML.
    pub keys: String,
    pub file: Option<PathBuf>,
    pub position: [usize; 2],
}

impl Thing {
    /// `None` unless the object is of one of the [`CLASSES`].
    pub fn new(
        object: &Object,
        place: impl FnOnce() -> (Option<PathBuf>, [usize; 2]),
    ) -> Option<Self> {
        let plain = |class: &str| snake_case(class).replace('_', "");
        let &(class, section) =
            CLASSES.iter().find(|(class, _)| plain(class) == plain(&object.class))?;
        let mut keys = from_fields(object);
        let has_size =
            ["width", "height", "radius", "size"].iter().any(|key| keys.contains_key(*key));
        for (key, value) in
            from_outline(object, section, keys.get("hatch").is_some_and(|it| it == "true"))
        {
            if !has_size || ["x", "y", "angle"].contains(&key) {
                keys.entry(key.into()).or_insert(value);
            }
        }
        let named =
            object.fields.iter().find(|(key, name)| snake_case(key) == "name" && !name.is_empty());
        let name =
            Some(named.map_or(&*object.name, |field| field.1)).filter(|name| !name.is_empty());
        let lines = keys
            .iter()
            .filter(|(key, _)| *key != "name")
            .map(|(key, value)| format!("{key} = {value}\n"));
        let (file, position) = place();
        Some(Self {
            class,
            section,
            name: name.map(Into::into),
            keys: lines.collect(),
            file,
            position,
        })
    }

    /// Points an error in its keys at the object.
    pub fn blame(&self, error: &LevelError) -> LevelError {
        let named = self.name.as_ref().map_or(String::new(), |name| format!(" {}", quoted(name)));
        let fix = error.fix().replace("to this table", "as a property");
        LevelError::new(format!("{}{named}: {}", self.class, error.cause()), fix)
            .located(self.file.as_deref(), Some(self.position))
    }
}

fn from_fields(object: &Object) -> BTreeMap<String, String> {
    let mut keys = BTreeMap::new();
    for (name, text) in object.fields.iter().filter(|(_, text)| !["", "[]"].contains(&text.trim()))
    {
        let (key, text) = (snake_case(name), text.trim());
        let value = match numbers(text).as_deref() {
            _ if TEXT_KEYS.contains(&&*key) => toml::Value::from(text).to_string(),
            _ if ["true", "false"].contains(&&*text.to_lowercase()) => text.to_lowercase(),
            Some([_]) if key != "layers" => text.parse::<u64>().map_or_else(
                |_| format!("{:?}", numbers(text).unwrap_or_default()[0]),
                |whole| whole.to_string(),
            ),
            Some(list) => format!("{list:?}"),
            None => toml::Value::from(text).to_string(),
        };
        // Only letters and underscores are left, which TOML takes bare unless they are not ASCII.
        let key = if key.is_ascii() && !key.is_empty() {
            key
        } else {
            toml::Value::from(name).to_string()
        };
        keys.entry(key).or_insert(value);
    }
    for vector in ["velocity", "acceleration"] {
        let [x, y] = ["x", "y"].map(|axis| keys.remove(&format!("{vector}_{axis}")));
        if x.is_some() || y.is_some() {
            keys.insert(
                vector.into(),
                format!("[{}, {}]", x.as_deref().unwrap_or("0"), y.as_deref().unwrap_or("0")),
            );
        }
    }
    let of_swimmer = keys.extract_if(.., |key, _| key.starts_with("swimmer_"));
    let of_swimmer = Vec::from_iter(
        of_swimmer.map(|(key, value)| format!("{} = {value}", &key["swimmer_".len()..])),
    );
    if keys.remove("swimmer").map_or(!of_swimmer.is_empty(), |switch| switch != "false") {
        keys.insert("swimmer".into(), format!("{{ {} }}", of_swimmer.join(", ")));
    }
    keys
}

fn from_outline(object: &Object, section: &str, is_hatch: bool) -> Vec<(&'static str, String)> {
    let Object { center: [x, y], size: [width, height], angle, ref shape, .. } = *object;
    let number = |(key, value): (&'static str, f32)| (key, format!("{value:?}"));
    let mut keys = Vec::from([("x", x), ("y", y)].map(number));
    let size = [("width", width), ("height", height)].map(number);
    match (section, shape) {
        ("solid", ObjectShape::Polygon(corners)) => {
            return vec![("corners", format!("{corners:?}"))];
        }
        ("solid", _) if angle != 0.0 => {
            let (sin, cos) = libm::sincosf(angle);
            let corner = |[a, b]: [f32; 2]| {
                [x + a * width * cos - b * height * sin, y + a * width * sin + b * height * cos]
            };
            return vec![(
                "corners",
                format!("{:?}", [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(corner)),
            )];
        }
        ("solid", _) => {
            return [[("x", x - 0.5 * width), ("y", y - 0.5 * height)].map(number), size].concat();
        }
        _ if width == 0.0 || height == 0.0 => return keys,
        ("link", _) => {
            return [keys, vec![number(("size", if is_hatch { width } else { height }))]].concat();
        }
        ("entity", ObjectShape::Polygon(corners)) => {
            let corners =
                Vec::from_iter(corners.iter().map(|corner| [corner[0] - x, corner[1] - y]));
            return [keys, vec![("parts", format!("[{{ corners = {corners:?} }}]"))]].concat();
        }
        ("entity", ObjectShape::Ellipse) => keys.push(number(("radius", 0.25 * (width + height)))),
        (_, ObjectShape::Ellipse) => {
            keys.extend(size.into_iter().chain([("shape", "\"ellipse\"".into())]))
        }
        _ => keys.extend(size),
    }
    keys.extend((angle != 0.0).then(|| number(("angle", angle.to_degrees()))));
    keys
}
