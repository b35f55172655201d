//! What is wrong with how the bot is set up on Discord.

use anyhow::Context;
use serenity::all::{
    ApplicationFlags, GuildChannel, Member, PartialGuild, Permissions, RoleId, UserId,
};

use super::Discord;

const IN_QUEUE: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::READ_MESSAGE_HISTORY);
const IN_SUPPORT: Permissions = IN_QUEUE
    .union(Permissions::CREATE_PUBLIC_THREADS)
    .union(Permissions::CREATE_PRIVATE_THREADS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS);
/// What the invite link asks for.
pub const PERMISSIONS: Permissions =
    IN_SUPPORT.union(Permissions::ATTACH_FILES).union(Permissions::MANAGE_THREADS);

impl Discord {
    pub async fn faults(&self) -> anyhow::Result<Vec<String>> {
        let guild = self
            .http
            .get_guild(self.guild)
            .await
            .context("the bot is not in discord.guild. Invite it")?;
        let bot = self.http.get_member(self.guild, self.bot).await?;
        let mut faults = vec![];

        let intent = ApplicationFlags::GATEWAY_MESSAGE_CONTENT
            | ApplicationFlags::GATEWAY_MESSAGE_CONTENT_LIMITED;
        if self
            .http
            .get_current_application_info()
            .await?
            .flags
            .is_some_and(|flags| !flags.intersects(intent))
        {
            faults.push(
                "switch on the Message Content intent, under Bot in the developer portal".into(),
            );
        }
        if !guild.roles.contains_key(&self.staff) || self.staff == self.guild.everyone_role() {
            faults.push(
                "discord.staff_role must be the id of a role in this server, other than @everyone"
                    .into(),
            );
        }
        let channels = self.http.get_channels(self.guild).await?;
        for (setting, id, needed) in
            [("support_channel", self.support, IN_SUPPORT), ("queue_channel", self.queue, IN_QUEUE)]
        {
            let Some(channel) = channels.iter().find(|channel| channel.id == id) else {
                faults.push(format!(
                    "discord.{setting} is not a channel of this server. Copy its id again"
                ));
                continue;
            };
            let missing = needed - guild.user_permissions_in(channel, &bot);
            if !missing.is_empty() {
                faults.push(format!(
                    "in #{}, give the bot: {}",
                    channel.name,
                    missing.get_permission_names().join(", ")
                ));
            }
            if id == self.queue {
                faults.extend(self.outside_readers(&guild, channel, &bot).map(|roles| {
                    format!("customers can read the cards in #{}. Take View Channel there away from: {roles}", channel.name)
                }));
            }
        }
        Ok(faults)
    }

    /// The roles that let someone read the channel who is neither staff, an administrator nor a bot.
    fn outside_readers(
        &self,
        guild: &PartialGuild,
        channel: &GuildChannel,
        bot: &Member,
    ) -> Option<String> {
        let can_read = |role: RoleId| {
            let mut member = bot.clone();
            (member.user.id, member.roles) = (UserId::new(1), vec![role]);
            let permissions = guild.user_permissions_in(channel, &member);
            permissions.view_channel() && !permissions.administrator()
        };
        if can_read(self.guild.everyone_role()) {
            return Some("@everyone".into());
        }
        let others =
            guild.roles.values().filter(|role| role.id != self.staff && role.tags.bot_id.is_none());
        let names: Vec<_> =
            others.filter(|role| can_read(role.id)).map(|role| role.name.as_str()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}
