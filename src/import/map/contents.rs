//! What a brush does in the game, by its entity, its textures and Quake 2's content flags.

/// In rising order of who wins where the sides of one brush disagree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Contents {
    Solid,
    /// It stops monsters, bots or shots, and not players.
    OtherClip,
    PlayerClip,
    Trigger,
    /// Water, fog, and the brushes that only guide the compiler.
    Nothing,
}

const PLAYER_CLIPS: [&str; 6] = ["clip", "playerclip", "player_clip", "full_clip", "fullclip", "toolsclip"];
const OTHER_CLIPS: [&str; 6] = ["monsterclip", "monster_clip", "clip_mon", "botclip", "weapclip", "missileclip"];
const TRIGGERS: [&str; 3] = ["trigger", "aaatrigger", "toolstrigger"];
const NOTHING: [&str; 11] = [
    "origin",
    "hint",
    "hintskip",
    "areaportal",
    "clusterportal",
    "antiportal",
    "donotenter",
    "lightgrid",
    "nodrop",
    "nodrawnonsolid",
    "fog",
];
const ENTITIES_OF_NOTHING: [&str; 5] =
    ["func_illusionary", "func_detail_illusionary", "func_illusionary_visblocker", "func_areaportal", "func_water"];

/// Lava, slime, water, mist, an area portal and an origin.
const FLAGS_OF_NOTHING: u32 = 0x8 | 0x10 | 0x20 | 0x40 | 0x8000 | 0x100_0000;
const FLAG_PLAYER_CLIP: u32 = 0x1_0000;
const FLAG_MONSTER_CLIP: u32 = 0x2_0000;

impl Contents {
    pub fn of_entity(class: &str) -> Option<Self> {
        let class = class.to_lowercase();
        if class.starts_with("trigger") {
            Some(Self::Trigger)
        } else {
            ENTITIES_OF_NOTHING.contains(&class.as_str()).then_some(Self::Nothing)
        }
    }

    pub fn of_side(texture: &str, flags: u32) -> Self {
        let path = texture.to_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        if flags & FLAGS_OF_NOTHING != 0
            || name.starts_with(['*', '!'])
            || path.starts_with("liquids/")
            || NOTHING.contains(&name)
        {
            Self::Nothing
        } else if TRIGGERS.contains(&name) {
            Self::Trigger
        } else if flags & FLAG_PLAYER_CLIP != 0 || flags & FLAG_MONSTER_CLIP == 0 && PLAYER_CLIPS.contains(&name) {
            Self::PlayerClip
        } else if flags & FLAG_MONSTER_CLIP != 0 || OTHER_CLIPS.contains(&name) {
            Self::OtherClip
        } else {
            Self::Solid
        }
    }
}
