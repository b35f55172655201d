# Model-translated from English, and not yet checked by a speaker. What is missing falls back to English.

automated = Ich bin ein automatischer Assistent. Sie können jederzeit nach einem Menschen fragen.
greeting = Hallo! Wobei kann ich helfen?
thanks = Gern geschehen! Schreiben Sie wieder, wenn noch etwas ist.
farewell = Auf Wiedersehen! Schreiben Sie wieder, wenn noch etwas ist.
who_is_this = Sie schreiben mit einem Bot. Wobei kann ich helfen?
acknowledged = Kann ich sonst noch helfen?
not-sure = Ich möchte sicher sein, dass ich Ihnen die richtige Antwort gebe.
rest-unknown = Auf den Rest weiß ich keine Antwort.
which-entry = Was davon kommt Ihrer Frage am nächsten?
which-entry-header = Thema
none-of-these = Nichts davon
none-of-these-description = Meine Frage an einen Menschen weitergeben
invite-details = Schade, dass das nicht geholfen hat. Beschreiben Sie das Problem genauer oder fragen Sie nach einem Menschen.
handoff-requested = Natürlich.
handoff-no_answer = Die Antwort kenne ich nicht, und ich möchte nicht raten.
handoff-none_of_these = Dann habe ich die Antwort nicht.
handoff-unhelpful = Leider helfen meine Antworten nicht.
handoff-loop = Ich scheine mich zu wiederholen.
handoff-needs_staff = Dafür braucht es einen Menschen.
handoff-topic = Darum muss sich ein Mensch kümmern.
handoff-upset = Das tut mir leid.
handoff-unconfirmed_action = Ich konnte nicht bestätigen, ob das geklappt hat. Ein Mensch muss das prüfen.
handoff-paused = Ein Mensch hilft Ihnen weiter.
handoff-taken_over = Ein Mensch übernimmt.
handoff-failure = Leider kann ich gerade nicht antworten.
handoff-notice = Ich habe dieses Gespräch an unser Team weitergegeben. Sie müssen nichts wiederholen.
wait-unknown = Jemand antwortet hier so bald wie möglich.
wait-closed = Das Team ist in etwa { $wait } wieder da, am { $date } um { $time }.
wait-known = Übliche Wartezeit: höchstens { $wait }.
minutes = { $count ->
    [one] eine Minute
   *[other] { $count } Minuten
}
hours = { $count ->
    [one] eine Stunde
   *[other] { $count } Stunden
}
days = { $count ->
    [one] ein Tag
   *[other] { $count } Tage
}
claimed = { $agent } ist dem Gespräch beigetreten.
handed-back = { $agent } hat Sie an den automatischen Assistenten zurückgegeben. Schreiben Sie, wenn Sie noch etwas brauchen.
released = Sie sind wieder in der Warteschlange. Jemand antwortet hier so bald wie möglich.
resolved-by-customer = Schön, dass es gelöst ist. Schreiben Sie wieder, wenn Sie noch etwas brauchen.
resolved-by-agent = { $agent } hat dieses Gespräch als gelöst markiert. Schreiben Sie wieder, wenn Sie noch etwas brauchen.
idle-reminder = Brauchen Sie noch Hilfe? Ohne Antwort wird dieses Gespräch geschlossen.
ask-score = Wie zufrieden sind Sie?
score-thanks = Danke für Ihre Bewertung.
resolved-idle = Dieses Gespräch wurde wegen Inaktivität geschlossen. Schreiben Sie, um es wieder zu öffnen.
sources = { $count ->
    [one] Quelle
   *[other] Quellen
}
did-that-solve-it = Hat das geholfen?
solved-yes = Ja, gelöst
solved-no = Noch nicht
talk-to-a-human = Mit einem Menschen sprechen
something-else = Etwas anderes
your-answer = Ihre Antwort
send-answers = Antworten senden
more = Mehr…
more-prompt = Was möchten Sie tun?
close-ticket = Dieses Gespräch schließen
memory-show = Was über mich gespeichert ist
memory-correct = Korrigieren
memory-erase = Löschen
continue-privately = Privat weiterschreiben
went-private = Nur Sie und unser Team können hier mitlesen. Sie können Ihre Angaben hier machen.
done = Erledigt.
memory-empty = Ich habe mir nichts über Sie gemerkt.
thread-name = Supportanfrage
chat-title = Support
chat-welcome = Wie können wir helfen?
chat-intro = Ein automatischer Assistent antwortet aus unseren Hilfeseiten und gibt an einen Menschen weiter, wenn er es nicht kann.
chat-placeholder = Nachricht schreiben
chat-attach = Datei anhängen
chat-send = Senden
chat-new = Neues Gespräch
chat-earlier = Ihre Gespräche
chat-transcript = Dieses Gespräch speichern
chat-back = Zum Support-Chat
chat-you = Sie
chat-assistant = Assistent (automatisch)
chat-typing = Der Assistent schreibt
chat-offline = Die Verbindung wurde unterbrochen. Bitte versuchen Sie es erneut.
state-bot = Automatischer Assistent
state-queued = Warten auf einen Menschen
state-claimed = Im Gespräch mit { $agent }
state-resolved = Gelöst
refused-erased = Dieses Ticket wurde gelöscht.
refused-empty_text = Der Text ist leer.
file-too-large = Dateien dürfen höchstens { $limit } MB groß sein.
refused-text_too_long = Der Text ist länger als { $limit } Zeichen.
refused-stale_question = Diese Frage ist schon beantwortet, oder das Gespräch ist weitergegangen.
refused-missing_answer = Die Antwort auf „{ $question }“ fehlt.
refused-stale_feedback = Diese Antwort wurde schon bewertet, oder das Gespräch ist weitergegangen.
refused-already_resolved = Dieses Ticket ist bereits gelöst.
refused-not-yours = Nur wer dieses Ticket eröffnet hat, kann diese Schaltflächen nutzen.
refused-too-fast = Sie senden sehr schnell Nachrichten. Bitte warten Sie einen Moment.
refused-too-many-open = Sie haben viele offene Gespräche. Bitte schreiben Sie in einem davon weiter.
refused-already_private = Dieses Gespräch ist bereits privat.
refused-blocked = Sie können den Support hier nicht nutzen.
unavailable = Bei uns ist etwas schiefgegangen, und das wurde nicht gespeichert. Bitte versuchen Sie es erneut.
