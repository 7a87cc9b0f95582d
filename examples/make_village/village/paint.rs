//! The materials.

/// A material's name, and its colour as `0xrrggbb` in sRGB.
#[derive(Clone, Copy, PartialEq)]
pub struct Paint(pub &'static str, u32);

macro_rules! palette {
    ($($constant:ident = $name:literal $color:literal,)*) => {
        $(pub const $constant: Paint = Paint($name, $color);)*
        const PALETTE: &[Paint] = &[$($constant),*];
    };
}

palette! {
    GRASS = "grass" 0x79a84e,
    MEADOW = "meadow" 0x86b155,
    MOSS = "moss" 0x689a4b,
    SAND = "sand" 0xd6c494,
    WATER = "water" 0x4f9fc4,
    ROAD = "road" 0xbf9f6e,
    PAVING = "paving" 0xaaa498,
    COBBLE = "cobble" 0x9c968b,
    EARTH = "earth" 0x7d5c42,
    BEDROCK = "bedrock" 0x5f5a58,
    STONE = "stone" 0x94969a,
    MARBLE = "marble" 0xe2ddd0,
    BRICK = "brick" 0xad6a50,
    PLASTER = "plaster" 0xecdfc2,
    TIMBER = "timber" 0x65452f,
    PLANK = "plank" 0xb98a52,
    GLASS = "glass" 0x3f5d78,
    TILE = "tile" 0xbf513c,
    SLATE = "slate" 0x52698a,
    THATCH = "thatch" 0xcfa550,
    NEEDLES = "needles" 0x35704d,
    LEAVES = "leaves" 0x5c9c45,
    AUTUMN = "autumn" 0xdc8f3a,
}

/// The text of the MTL file.
pub fn library() -> String {
    let entry = |&Paint(name, color): &Paint| {
        let [_, red, green, blue] = color.to_be_bytes().map(|byte| f64::from(byte) / 255.0);
        format!("newmtl {name}\nKd {red:.3} {green:.3} {blue:.3}\n")
    };
    PALETTE.iter().map(entry).collect::<Vec<_>>().join("\n")
}
