# Paste this at https://api.slack.com/apps, under "Create New App", "From a manifest".
display_information:
  name: Baton
features:
  bot_user:
    display_name: Baton
  slash_commands:
    - command: /baton
      description: Support
      should_escape: true
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
oauth_config:
  scopes:
    bot:
      - chat:write
      - channels:history
      - channels:read
      - groups:history
      - groups:read
      - im:history
      - im:read
      - im:write
      - commands
      - files:read
      - files:write
      - reactions:read
      - users:read
      - usergroups:read
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events:
      - message.channels
      - message.groups
      - message.im
      - reaction_added
