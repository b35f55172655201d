# Model-translated from English, and not yet checked by a speaker. What is missing falls back to English.

automated = Sono un assistente automatico. Puoi chiedere di parlare con una persona in qualsiasi momento.
greeting = Ciao! Come posso aiutarti?
thanks = Prego! Scrivi ancora se ti serve altro.
farewell = Arrivederci! Scrivi ancora se ti serve altro.
who_is_this = Stai parlando con un bot. Come posso aiutarti?
acknowledged = Posso aiutarti con qualcos'altro?
not-sure = Voglio essere sicuro di darti la risposta giusta.
rest-unknown = Non conosco la risposta al resto.
which-entry = Quale di queste opzioni è più vicina alla tua domanda?
which-entry-header = Argomento
none-of-these = Nessuna di queste
none-of-these-description = Passa la mia domanda a una persona
invite-details = Mi dispiace che non sia servito. Dimmi di più sul problema o chiedi di parlare con una persona.
handoff-requested = Certo.
handoff-no_answer = Non conosco la risposta e non voglio tirare a indovinare.
handoff-none_of_these = Allora non ho la risposta.
handoff-unhelpful = Mi dispiace, le mie risposte non sono d'aiuto.
handoff-loop = Sembra che mi stia ripetendo.
handoff-needs_staff = Per questo serve una persona.
handoff-topic = Serve una persona.
handoff-upset = Mi dispiace molto.
handoff-unconfirmed_action = Non ho potuto confermare se è andato a buon fine, quindi deve verificarlo una persona.
handoff-paused = Ti aiuterà una persona.
handoff-taken_over = Subentra una persona.
handoff-failure = Mi dispiace, al momento non posso rispondere.
handoff-notice = Ho passato questa conversazione al nostro team, così non dovrai ripetere nulla.
wait-unknown = Qualcuno risponderà qui appena possibile.
wait-closed = Il team torna tra circa { $wait }, alle { $time } del { $date }.
wait-known = Di solito l'attesa è al massimo di { $wait }.
minutes = { $count ->
    [one] un minuto
   *[other] { $count } minuti
}
hours = { $count ->
    [one] un'ora
   *[other] { $count } ore
}
days = { $count ->
    [one] un giorno
   *[other] { $count } giorni
}
claimed = { $agent } partecipa ora alla conversazione.
handed-back = { $agent } ti ha riaffidato all'assistente automatico. Scrivi se ti serve altro.
released = Sei di nuovo in coda. Qualcuno risponderà qui appena possibile.
resolved-by-customer = Mi fa piacere che sia risolto. Scrivi ancora se ti serve altro.
resolved-by-agent = { $agent } ha segnato questa conversazione come risolta. Scrivi ancora se ti serve altro.
idle-reminder = Ti serve ancora aiuto? Senza risposta, questa conversazione verrà chiusa.
ask-score = Come siamo andati?
score-thanks = Grazie per la valutazione.
resolved-idle = Questa conversazione è stata chiusa per inattività. Scrivi per riaprirla.
sources = { $count ->
    [one] Fonte
   *[other] Fonti
}
did-that-solve-it = Il problema è risolto?
solved-yes = Sì, risolto
solved-no = Non ancora
talk-to-a-human = Parla con una persona
something-else = Altro
your-answer = La tua risposta
send-answers = Invia le risposte
more = Altro…
more-prompt = Che cosa vuoi fare?
close-ticket = Chiudi questa conversazione
memory-show = Che cosa ricordi di me
memory-correct = Correggi
memory-erase = Cancella
continue-privately = Continua in privato
went-private = Solo tu e il nostro team potete leggere questa conversazione, quindi puoi indicare qui i tuoi dati.
done = Fatto.
memory-empty = Non ricordo nulla di te.
thread-name = Richiesta di assistenza
chat-title = Assistenza
chat-welcome = Come possiamo aiutarti?
chat-intro = Un assistente automatico risponde dalle nostre pagine di aiuto e ti passa a una persona quando non può.
chat-placeholder = Scrivi un messaggio
chat-attach = Allega un file
chat-send = Invia
chat-new = Nuova conversazione
chat-earlier = Le tue conversazioni
chat-transcript = Salva questa conversazione
chat-back = Vai alla chat di assistenza
chat-you = Tu
chat-assistant = Assistente (automatico)
chat-typing = L'assistente sta scrivendo
chat-offline = La connessione si è interrotta. Riprova.
state-bot = Assistente automatico
state-queued = In attesa di una persona
state-claimed = In conversazione con { $agent }
state-resolved = Risolta
refused-erased = Questo ticket è stato cancellato.
refused-empty_text = Il testo è vuoto.
file-too-large = I file possono arrivare fino a { $limit } MB.
refused-text_too_long = Il testo supera i { $limit } caratteri.
refused-stale_question = Quella domanda ha già una risposta o la conversazione è andata avanti.
refused-missing_answer = Manca la risposta a «{ $question }».
refused-stale_feedback = Quella risposta è già stata valutata o la conversazione è andata avanti.
refused-already_resolved = Questo ticket è già risolto.
refused-not-yours = Solo chi ha aperto questo ticket può usare questi pulsanti.
refused-too-fast = Stai inviando messaggi molto in fretta. Attendi un momento.
refused-too-many-open = Hai molte conversazioni aperte. Continua in una di esse.
refused-already_private = Questa conversazione è già privata.
refused-blocked = Non puoi usare l'assistenza qui.
unavailable = Qualcosa è andato storto da parte nostra e non è stato salvato. Riprova.
