//! What is wrong with how the bot is set up on Discord.

use serenity::all::{
    ApplicationFlags, GuildChannel, Member, PermissionOverwriteType, Permissions, RoleId, UserId,
};

use super::{Discord, Server, forum};
use crate::ticket::Platform;

const IN_QUEUE: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::EMBED_LINKS)
    .union(Permissions::READ_MESSAGE_HISTORY);
const IN_SUPPORT: Permissions = IN_QUEUE
    .union(Permissions::CREATE_PUBLIC_THREADS)
    .union(Permissions::CREATE_PRIVATE_THREADS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS);
const IN_FORUM: Permissions =
    IN_QUEUE.union(Permissions::SEND_MESSAGES_IN_THREADS).union(Permissions::MANAGE_THREADS);
/// What the invite link asks for.
pub const PERMISSIONS: Permissions =
    IN_SUPPORT.union(Permissions::ATTACH_FILES).union(Permissions::MANAGE_THREADS);

impl Discord {
    pub async fn faults(&self) -> anyhow::Result<Vec<String>> {
        let mut faults = self.unusable_channels();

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
        for server in self.servers.values() {
            faults.extend(
                self.faults_in(server, &self.http.get_member(server.guild.id, self.bot).await?),
            );
            faults.extend(self.outsiders_let_in(server).await);
        }
        Ok(faults)
    }

    /// A channel can also be opened to one member, whatever their roles.
    async fn outsiders_let_in(&self, server: &Server) -> Vec<String> {
        let (queues, mut faults) = (self.settings.staff_channels(Platform::Discord), vec![]);
        for channel in
            server.channels.iter().filter(|channel| queues.contains(&channel.id.to_string()))
        {
            for overwrite in channel
                .permission_overwrites
                .iter()
                .filter(|overwrite| overwrite.allow.view_channel())
            {
                if let PermissionOverwriteType::Member(user) = overwrite.kind
                    && let Ok(member) = self.http.get_member(server.guild.id, user).await
                    && !member.user.bot
                    && !member.roles.contains(&server.staff)
                {
                    faults.push(format!(
                        "{} can read the cards in #{}. Remove them, or give them the staff role",
                        member.user.name, channel.name
                    ));
                }
            }
        }
        faults
    }

    /// The faults that keep Baton from starting.
    pub(super) fn unusable_channels(&self) -> Vec<String> {
        let exists = |id: &String| {
            self.servers
                .values()
                .flat_map(|server| &server.channels)
                .any(|channel| channel.id.to_string() == *id)
        };
        let named = self
            .config
            .support_channels()
            .into_iter()
            .map(|channel| channel.id)
            .chain(self.settings.staff_channels(Platform::Discord));
        let unknown = named.filter(|id| !exists(id)).map(|id| {
            format!(
                "{id} is not a channel of a server in the [discord] settings. Copy its id again"
            )
        });
        let alone = self.support.values().filter(|support| self.home_of_private_threads(support).is_none()).map(|forum| {
format!("the forum #{} needs a text channel for private threads. List one of its server under [[discord.channels]], with trigger = \"panel\"", forum.channel.name)
});
        unknown.chain(alone).collect()
    }

    fn faults_in(&self, server: &Server, bot: &Member) -> Vec<String> {
        let Server { guild, channels, staff } = server;
        let mut faults = vec![];
        if !guild.roles.contains_key(staff) || *staff == guild.id.everyone_role() {
            faults.push(format!(
                "staff_role must be the id of a role in {}, other than @everyone",
                guild.name
            ));
        }
        for channel in channels {
            let name = &channel.name;
            let needed = match self.support.get(&channel.id) {
                Some(support) if support.is_forum() => {
                    let missing = self
                        .tag_names()
                        .into_iter()
                        .filter(|tag| !tag.is_empty() && forum::tag(channel, tag).is_none());
                    faults.extend(missing.map(|tag| {
                        format!(
                            "add the tag {tag:?} to #{name}, or name another under [discord.tags]"
                        )
                    }));
                    IN_FORUM
                }
                Some(_) => IN_SUPPORT,
                None if self
                    .settings
                    .staff_channels(Platform::Discord)
                    .contains(&channel.id.to_string()) =>
                {
                    if let Some(roles) = server.outside_readers(channel, bot) {
                        faults.push(format!(
                            "customers can read the cards in #{name}. \
                             Take View Channel there away from: {roles}"
                        ));
                    }
                    IN_QUEUE
                }
                None => continue,
            };
            let missing = needed - guild.user_permissions_in(channel, bot);
            if !missing.is_empty() {
                faults.push(format!(
                    "in #{name}, give the bot: {}",
                    missing.get_permission_names().join(", ")
                ));
            }
        }
        faults
    }
}

impl Server {
    /// The roles that let someone read the channel who is neither staff, an administrator nor a bot.
    fn outside_readers(&self, channel: &GuildChannel, bot: &Member) -> Option<String> {
        let guild = &self.guild;
        let can_read = |role: RoleId| {
            let mut member = bot.clone();
            (member.user.id, member.roles) = (UserId::new(1), vec![role]);
            let permissions = guild.user_permissions_in(channel, &member);
            permissions.view_channel() && !permissions.administrator()
        };
        if can_read(guild.id.everyone_role()) {
            return Some("@everyone".into());
        }
        let others =
            guild.roles.values().filter(|role| role.id != self.staff && role.tags.bot_id.is_none());
        let names: Vec<_> =
            others.filter(|role| can_read(role.id)).map(|role| role.name.as_str()).collect();
        (!names.is_empty()).then(|| names.join(", "))
    }
}
