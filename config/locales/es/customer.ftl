# Model-translated from English, and not yet checked by a speaker. What is missing falls back to English.

automated = Soy un asistente automático. Puedes pedir hablar con una persona en cualquier momento.
greeting = ¡Hola! ¿En qué puedo ayudarte?
thanks = ¡De nada! Escribe de nuevo si surge algo más.
farewell = ¡Adiós! Escribe de nuevo si surge algo más.
who_is_this = Estás hablando con un bot. ¿En qué puedo ayudarte?
acknowledged = ¿Puedo ayudarte con algo más?
not-sure = Quiero asegurarme de darte la respuesta correcta.
rest-unknown = No conozco la respuesta al resto.
which-entry = ¿Cuál de estas opciones se acerca más a tu pregunta?
which-entry-header = Tema
none-of-these = Ninguna de estas
none-of-these-description = Pasar mi pregunta a una persona
invite-details = Siento que no haya ayudado. Cuéntame más sobre el problema o pide hablar con una persona.
handoff-requested = Por supuesto.
handoff-no_answer = No sé la respuesta y no quiero adivinar.
handoff-none_of_these = Entonces no tengo la respuesta.
handoff-unhelpful = Lo siento, mis respuestas no están ayudando.
handoff-loop = Parece que me estoy repitiendo.
handoff-needs_staff = Esto requiere a una persona.
handoff-topic = Esto necesita a una persona.
handoff-upset = Lo siento mucho.
handoff-unconfirmed_action = No pude confirmar si se realizó, así que una persona debe comprobarlo.
handoff-paused = Una persona te ayudará con esto.
handoff-taken_over = Una persona se hace cargo.
handoff-failure = Lo siento, ahora no puedo responder.
handoff-notice = He pasado esta conversación a nuestro equipo, así que no tendrás que repetir nada.
wait-unknown = Alguien responderá aquí en cuanto esté disponible.
wait-closed = El equipo vuelve en aproximadamente { $wait }, a las { $time } del { $date }.
wait-known = La espera habitual es de hasta { $wait }.
minutes = { $count ->
    [one] un minuto
   *[other] { $count } minutos
}
hours = { $count ->
    [one] una hora
   *[other] { $count } horas
}
days = { $count ->
    [one] un día
   *[other] { $count } días
}
claimed = { $agent } se ha unido a la conversación.
handed-back = { $agent } te ha devuelto al asistente automático. Escribe si necesitas algo más.
released = Vuelves a estar en la cola. Alguien responderá aquí en cuanto esté disponible.
resolved-by-customer = Me alegra que se haya resuelto. Escribe de nuevo si necesitas algo más.
resolved-by-agent = { $agent } marcó esta conversación como resuelta. Escribe de nuevo si necesitas algo más.
idle-reminder = ¿Todavía necesitas ayuda? Esta conversación se cerrará si no sabemos de ti.
ask-score = ¿Qué tal lo hicimos?
score-thanks = Gracias por tu valoración.
resolved-idle = Esta conversación se cerró por inactividad. Escribe de nuevo para reabrirla.
sources = { $count ->
    [one] Fuente
   *[other] Fuentes
}
did-that-solve-it = ¿Se ha resuelto?
solved-yes = Sí, resuelto
solved-no = Todavía no
talk-to-a-human = Hablar con una persona
something-else = Otra cosa
your-answer = Tu respuesta
send-answers = Enviar respuestas
more = Más…
more-prompt = ¿Qué quieres hacer?
close-ticket = Cerrar esta conversación
memory-show = Lo que recuerdas de mí
memory-correct = Corregirlo
memory-erase = Borrarlo
continue-privately = Continuar en privado
went-private = Solo tú y nuestro equipo podéis leer este hilo, así que puedes dar tus datos aquí.
done = Hecho.
memory-empty = No recuerdo nada sobre ti.
thread-name = Solicitud de soporte
chat-title = Soporte
chat-welcome = ¿Cómo podemos ayudarte?
chat-intro = Un asistente automático responde con nuestras páginas de ayuda y te pasa con una persona cuando no puede.
chat-placeholder = Escribe un mensaje
chat-attach = Adjuntar un archivo
chat-send = Enviar
chat-new = Nueva conversación
chat-earlier = Tus conversaciones
chat-transcript = Guardar esta conversación
chat-back = Ir al chat de soporte
chat-you = Tú
chat-assistant = Asistente (automático)
chat-typing = El asistente está escribiendo
chat-offline = Se perdió la conexión. Inténtalo de nuevo.
state-bot = Asistente automático
state-queued = Esperando a una persona
state-claimed = Hablando con { $agent }
state-resolved = Resuelta
refused-erased = Este ticket se ha borrado.
refused-empty_text = El texto está vacío.
file-too-large = Los archivos pueden ocupar hasta { $limit } MB.
refused-text_too_long = El texto supera los { $limit } caracteres.
refused-stale_question = Esa pregunta ya se respondió o la conversación ha avanzado.
refused-missing_answer = Falta la respuesta a «{ $question }».
refused-stale_feedback = Esa respuesta ya se valoró o la conversación ha avanzado.
refused-already_resolved = Este ticket ya está resuelto.
refused-not-yours = Solo quien abrió este ticket puede usar estos botones.
refused-too-fast = Estás enviando mensajes muy rápido. Espera un momento.
refused-too-many-open = Tienes muchas conversaciones abiertas. Continúa en una de ellas.
refused-already_private = Esta conversación ya es privada.
refused-blocked = No puedes usar el soporte aquí.
unavailable = Algo falló por nuestra parte y no se guardó. Inténtalo de nuevo.
