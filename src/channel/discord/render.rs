//! Neutral text, controls and cards in Discord's forms.

use linkify::{LinkFinder, LinkKind};
use serenity::all::{
    ButtonStyle, Colour, CreateActionRow, CreateButton, CreateEmbed, CreateEmbedFooter,
    CreateSelectMenu, CreateSelectMenuKind, CreateSelectMenuOption,
};
use url::Url;

use super::Discord;
use crate::{
    channel::{
        controls::{Button, Row, Style},
        markup::Markup,
        staff_post::StaffPost,
    },
    ticket::Platform,
    wording::clip,
};

/// <https://discord.com/developers/docs/components/reference>
const LABEL_LIMIT: usize = 80;
const OPTION_LIMIT: usize = 100;

impl Markup for Discord {
    const PLATFORM: Platform = Platform::Discord;
    const MESSAGE_LIMIT: usize = 2000;
    const CARD_LIMIT: usize = 3000;
    const BOLD: &str = "**";
    const ITALIC: &str = "*";
    const STRIKE: &str = "~~";

    /// Links are left whole, so that they still work.
    fn escape(text: &str) -> String {
        let mut escaped = String::new();
        for span in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
            let is_link = span.kind().is_some();
            for c in span.as_str().chars() {
                let starts_a_line = escaped.is_empty() || escaped.ends_with('\n');
                if "[]<>`|*".contains(c)
                    || !is_link && ("\\_~".contains(c) || starts_a_line && "#-".contains(c))
                {
                    escaped.push('\\');
                }
                escaped.push(c);
            }
        }
        escaped
    }

    fn code(code: &str) -> String {
        if code.contains('`') { format!("`` {code} ``") } else { format!("`{code}`") }
    }

    fn code_block(code: &str) -> String {
        format!("```\n{code}\n```")
    }

    fn link_to(label: &str, url: &Url) -> String {
        format!("[{label}](<{url}>)")
    }
}

pub fn components(rows: &[Row]) -> Vec<CreateActionRow> {
    let row = |row: &Row| match row {
        Row::Buttons(buttons) => CreateActionRow::Buttons(buttons.iter().map(button).collect()),
        Row::Menu { id, prompt, options } => {
            let most = options.len() as u8;
            let options = options
                .iter()
                .map(|(label, value)| CreateSelectMenuOption::new(clip(label, OPTION_LIMIT), value))
                .collect();
            let menu = CreateSelectMenu::new(id, CreateSelectMenuKind::String { options });
            CreateActionRow::SelectMenu(
                menu.placeholder(clip(prompt, OPTION_LIMIT)).max_values(most),
            )
        }
        Row::Pick { id, prompt, names } => {
            let options =
                names.iter().map(|name| CreateSelectMenuOption::new(name, name)).collect();
            CreateActionRow::SelectMenu(
                CreateSelectMenu::new(id, CreateSelectMenuKind::String { options })
                    .placeholder(prompt),
            )
        }
        Row::People { id, prompt } => CreateActionRow::SelectMenu(
            CreateSelectMenu::new(id, CreateSelectMenuKind::User { default_users: None })
                .placeholder(prompt),
        ),
    };
    rows.iter().map(row).collect()
}

fn button(Button { id, label, style }: &Button) -> CreateButton {
    let colour = match style {
        Style::Plain | Style::Used => ButtonStyle::Secondary,
        Style::Primary => ButtonStyle::Primary,
        Style::Danger => ButtonStyle::Danger,
    };
    CreateButton::new(id)
        .label(clip(label, LABEL_LIMIT))
        .style(colour)
        .disabled(*style == Style::Used)
}

pub fn embed(post: &StaffPost) -> CreateEmbed {
    let embed = CreateEmbed::new()
        .title(Discord::escape(&post.title))
        .colour(if post.waiting { Colour::ORANGE } else { Colour::LIGHT_GREY })
        .fields(
            post.fields
                .iter()
                .map(|(name, value)| (name, value, value.len() < 60 && !value.contains('\n'))),
        )
        .footer(CreateEmbedFooter::new(&post.key));
    if post.body.is_empty() { embed } else { embed.description(&post.body) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_and_mentions_stay_text() {
        let typed = "# <@&1> **a_b** [x](https://example.com/a_b)";
        assert_eq!(
            Discord::escape(typed),
            r"\# \<@&1\> \*\*a\_b\*\* \[x\](https://example.com/a_b)"
        );
    }
}
