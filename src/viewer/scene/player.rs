//! Taking the agent from the player that a level describes.

use super::Scene;
use crate::text;
use crate::viewer::settings::Layer;

impl Scene {
    /// Fills in the spawn, the agent and the mask from the level's own player, wherever the user has left them open.
    pub fn adopt_player(&mut self) {
        let contents = self.contents();
        let Some(player) = contents.player() else { return };
        // A spawn would turn the first view into one of the agent's reach, and this one was not asked for.
        for layer in
            [Layer::Probe, Layer::Contacts, Layer::Cell, Layer::Centroids, Layer::Normals, Layer::Facing, Layer::Reach]
        {
            self.settings.layers.insert(layer, self.shows(layer));
        }
        let (settings, mut taken) = (&mut self.settings, Vec::new());
        if let (None, [first, more @ ..]) = (settings.check.spawn, &player.spawns[..]) {
            (settings.check.spawn, settings.check.more_spawns) = (Some(*first), more.to_vec());
            taken.extend(player.spawns.iter().take(3).map(|&spawn| format!("--spawn {}", text::vector(spawn))));
            taken.extend((more.len() > 2).then(|| format!("(and {} more)", more.len() - 2)));
        }
        let agent = &mut settings.agent;
        let usual_step = crate::World::new(settings.up, settings.units).agent.step;
        // A player that is lower than the usual step is a ball or a car, and the step must fit under it.
        let step = player
            .height
            .filter(|&height| agent.height.is_none() && usual_step > height / 2.0)
            .map(|height| height / 3.0)
            .or(player.step);
        let measures = [
            ("radius", &mut agent.radius, player.radius),
            ("height", &mut agent.height, player.height),
            ("step", &mut agent.step, step),
            ("slope", &mut agent.slope, player.slope),
        ];
        for (name, setting, value) in measures {
            if let (None, Some(value)) = (*setting, value) {
                *setting = Some(value);
                taken.push(format!("--agent-{name} {}", text::number(value)));
            }
        }
        if let (None, Some(mask)) = (settings.bodies.mask, player.mask) {
            settings.bodies.mask = Some(mask);
            taken.push(format!("--mask {mask}"));
        }
        self.adopted =
            (!taken.is_empty()).then(|| format!("from {}: {}", text::printable(&player.name), taken.join(" ")));
    }
}
