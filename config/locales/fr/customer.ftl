# Model-translated from English, and not yet checked by a speaker. What is missing falls back to English.

automated = Je suis un assistant automatique. Vous pouvez demander à parler à une personne à tout moment.
greeting = Bonjour ! Comment puis-je vous aider ?
thanks = Avec plaisir ! Écrivez-nous si vous avez une autre question.
farewell = Au revoir ! Écrivez-nous si vous avez une autre question.
who_is_this = Vous parlez à un robot. Comment puis-je vous aider ?
acknowledged = Puis-je vous aider pour autre chose ?
not-sure = Je veux être sûr de vous donner la bonne réponse.
rest-unknown = Je ne connais pas la réponse au reste.
which-entry = Lequel de ces sujets est le plus proche de votre question ?
which-entry-header = Sujet
none-of-these = Aucun de ceux-ci
none-of-these-description = Transmettre ma question à une personne
invite-details = Désolé que cela n'ait pas aidé. Dites-m'en plus sur le problème, ou demandez à parler à une personne.
handoff-requested = Bien sûr.
handoff-no_answer = Je ne connais pas la réponse et je ne veux pas deviner.
handoff-none_of_these = Alors je n'ai pas la réponse.
handoff-unhelpful = Désolé, mes réponses ne vous aident pas.
handoff-loop = Il semble que je me répète.
handoff-needs_staff = Cela demande l'intervention d'une personne.
handoff-topic = Cela demande l'intervention d'une personne.
handoff-upset = J'en suis désolé.
handoff-unconfirmed_action = Je n'ai pas pu confirmer que cela a abouti ; une personne doit vérifier.
handoff-paused = Une personne va vous aider.
handoff-taken_over = Une personne prend le relais.
handoff-failure = Désolé, je ne peux pas répondre pour le moment.
handoff-notice = J'ai transmis cette conversation à notre équipe : vous n'aurez pas à vous répéter.
wait-unknown = Quelqu'un vous répondra ici dès que possible.
wait-closed = L'équipe revient dans environ { $wait }, à { $time } le { $date }.
wait-known = L'attente dure en général au plus { $wait }.
minutes = { $count ->
    [one] une minute
   *[other] { $count } minutes
}
hours = { $count ->
    [one] une heure
   *[other] { $count } heures
}
days = { $count ->
    [one] un jour
   *[other] { $count } jours
}
claimed = { $agent } a rejoint la conversation.
handed-back = { $agent } vous a confié de nouveau à l'assistant automatique. Écrivez si vous avez besoin d'autre chose.
released = Vous êtes de nouveau dans la file d'attente. Quelqu'un vous répondra ici dès que possible.
resolved-by-customer = Ravi que ce soit résolu. Écrivez-nous si vous avez besoin d'autre chose.
resolved-by-agent = { $agent } a marqué cette conversation comme résolue. Écrivez-nous si vous avez besoin d'autre chose.
idle-reminder = Avez-vous encore besoin d'aide ? Sans réponse, cette conversation sera fermée.
ask-score = Comment évaluez-vous notre aide ?
score-thanks = Merci pour votre évaluation.
resolved-idle = Cette conversation a été fermée faute d'activité. Écrivez pour la rouvrir.
sources = { $count ->
    [one] Source
   *[other] Sources
}
did-that-solve-it = Est-ce résolu ?
solved-yes = Oui, c'est résolu
solved-no = Pas encore
talk-to-a-human = Parler à une personne
something-else = Autre chose
your-answer = Votre réponse
send-answers = Envoyer les réponses
more = Plus…
more-prompt = Que souhaitez-vous faire ?
close-ticket = Fermer cette conversation
memory-show = Ce que vous retenez de moi
memory-correct = Corriger
memory-erase = Effacer
continue-privately = Continuer en privé
went-private = Seuls vous et notre équipe pouvez lire ce fil : vous pouvez y donner vos informations.
done = C'est fait.
memory-empty = Je ne retiens rien à votre sujet.
thread-name = Demande d'assistance
chat-title = Assistance
chat-welcome = Comment pouvons-nous vous aider ?
chat-intro = Un assistant automatique répond à partir de nos pages d'aide, et vous transmet à une personne s'il ne le peut pas.
chat-placeholder = Écrivez un message
chat-attach = Joindre un fichier
chat-send = Envoyer
chat-new = Nouvelle conversation
chat-earlier = Vos conversations
chat-transcript = Enregistrer cette conversation
chat-back = Aller au chat d'assistance
chat-you = Vous
chat-assistant = Assistant (automatique)
chat-typing = L'assistant écrit
chat-offline = La connexion a été perdue. Veuillez réessayer.
state-bot = Assistant automatique
state-queued = En attente d'une personne
state-claimed = En conversation avec { $agent }
state-resolved = Résolue
refused-erased = Ce ticket a été effacé.
refused-empty_text = Le texte est vide.
file-too-large = Les fichiers ne peuvent pas dépasser { $limit } Mo.
refused-text_too_long = Le texte dépasse { $limit } caractères.
refused-stale_question = Cette question a déjà reçu une réponse, ou la conversation a avancé.
refused-missing_answer = Il manque la réponse à « { $question } ».
refused-stale_feedback = Cette réponse a déjà été évaluée, ou la conversation a avancé.
refused-already_resolved = Ce ticket est déjà résolu.
refused-not-yours = Seule la personne qui a ouvert ce ticket peut utiliser ces boutons.
refused-too-fast = Vous envoyez des messages très vite. Veuillez patienter un instant.
refused-too-many-open = Vous avez beaucoup de conversations ouvertes. Veuillez poursuivre dans l'une d'elles.
refused-already_private = Cette conversation est déjà privée.
refused-blocked = Vous ne pouvez pas utiliser l'assistance ici.
unavailable = Un problème est survenu de notre côté et rien n'a été enregistré. Veuillez réessayer.
