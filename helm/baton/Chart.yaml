apiVersion: v2
name: baton
description: A support bot for Discord, Slack and web chat
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
