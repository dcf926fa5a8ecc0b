//! Custom properties, in each of the ways that Tiled has written them.

use crate::level::detect::Property;
use crate::level::error::Result;
use crate::level::import::Import;
use crate::level::text::Node;

/// The properties of a layer, tileset, tile or object.
pub fn read(owner: &Node, import: &mut Import) -> Result<Vec<Property>> {
    let is_list = owner.text("properties").is_some_and(|text| text.starts_with('['));
    let list = if is_list {
        owner.list("properties")
    } else {
        match owner.child("properties")? {
            Some(properties) if properties.is_xml() => properties.children(&["property"], ""),
            Some(properties) => return from_map(&properties, import),
            None => return Ok(Vec::new()),
        }
    };
    let mut properties = Vec::new();
    for node in list {
        let node = node?;
        add(&node, node.text("name").unwrap_or_default(), &mut properties, import)?;
    }
    Ok(properties)
}

/// Adds a property, and after a class its members as `name.member`.
fn add(node: &Node, name: &str, properties: &mut Vec<Property>, import: &mut Import) -> Result<()> {
    import.count(node)?;
    let is_class = node.text("type") == Some("class");
    let class = Some(node.name("propertytype")?)
        .filter(|class| is_class && !class.is_empty())
        .map(Into::into);
    properties.push(Property { class, ..Property::new(name, &value(node)?) });
    let members = if is_class {
        node.child(if node.is_xml() { "properties" } else { "value" })?
    } else {
        None
    };
    let Some(members) = members else { return Ok(()) };
    for member in members.children(&["property"], "") {
        let member = member?;
        add(&member, &format!("{name}.{}", member.name("name")?), properties, import)?;
    }
    let inner = if members.is_xml() { Vec::new() } else { from_map(&members, import)? };
    properties.extend(
        inner.iter().map(|member| Property::new(&format!("{name}.{}", member.name), &member.text)),
    );
    Ok(())
}

/// Properties as JSON had them before Tiled 1.2: an object of names and values.
pub fn from_map(map: &Node, import: &mut Import) -> Result<Vec<Property>> {
    let property = |name| {
        import.count(map)?;
        Ok(Property::new(name, map.text(name).unwrap_or_default()))
    };
    map.keys().map(property).collect()
}

/// A property's value as text. That of a class is its members `x` and `y`, as a vector.
fn value(property: &Node) -> Result<String> {
    if property.text("type") != Some("class") {
        return Ok(property.text("value").map_or_else(|| property.content().into(), Into::into));
    }
    let Some(members) = property.child(if property.is_xml() { "properties" } else { "value" })?
    else {
        return Ok(String::new());
    };
    let mut vector = ["x", "y"].map(|axis| members.text(axis).unwrap_or("0").to_owned());
    for member in members.children(&["property"], "") {
        let member = member?;
        if let Some(axis) = ["x", "y"].iter().position(|&axis| member.text("name") == Some(axis)) {
            vector[axis] = member.text("value").unwrap_or("0").into();
        }
    }
    Ok(vector.join(", "))
}
