# Model-translated from English, and not yet checked by a speaker. What is missing falls back to English.

automated = Sou um assistente automático. Você pode pedir para falar com uma pessoa a qualquer momento.
greeting = Olá! Como posso ajudar?
thanks = De nada! Escreva de novo se precisar de mais alguma coisa.
farewell = Até logo! Escreva de novo se precisar de mais alguma coisa.
who_is_this = Você está falando com um robô. Como posso ajudar?
acknowledged = Posso ajudar em mais alguma coisa?
not-sure = Quero ter certeza de dar a resposta certa.
rest-unknown = Não sei a resposta para o resto.
which-entry = Qual destas opções é mais próxima da sua pergunta?
which-entry-header = Assunto
none-of-these = Nenhuma destas
none-of-these-description = Passar minha pergunta para uma pessoa
invite-details = Sinto muito que não tenha ajudado. Conte mais sobre o problema ou peça para falar com uma pessoa.
handoff-requested = Claro.
handoff-no_answer = Não sei a resposta e não quero adivinhar.
handoff-none_of_these = Então não tenho a resposta.
handoff-unhelpful = Desculpe, minhas respostas não estão ajudando.
handoff-loop = Parece que estou me repetindo.
handoff-needs_staff = Isto precisa de uma pessoa.
handoff-topic = Isto precisa de uma pessoa.
handoff-upset = Sinto muito por isso.
handoff-unconfirmed_action = Não consegui confirmar se foi concluído, então uma pessoa precisa verificar.
handoff-paused = Uma pessoa vai ajudar você com isso.
handoff-taken_over = Uma pessoa vai assumir.
handoff-failure = Desculpe, não consigo responder agora.
handoff-notice = Passei esta conversa para a nossa equipe, então você não precisará repetir nada.
wait-unknown = Alguém responderá aqui assim que estiver disponível.
wait-closed = A equipe volta em cerca de { $wait }, às { $time } de { $date }.
wait-known = A espera costuma ser de até { $wait }.
minutes = { $count ->
    [one] um minuto
   *[other] { $count } minutos
}
hours = { $count ->
    [one] uma hora
   *[other] { $count } horas
}
days = { $count ->
    [one] um dia
   *[other] { $count } dias
}
claimed = { $agent } entrou na conversa.
handed-back = { $agent } devolveu a conversa ao assistente automático. Escreva se precisar de mais alguma coisa.
released = Você voltou para a fila. Alguém responderá aqui assim que estiver disponível.
resolved-by-customer = Que bom que resolveu. Escreva de novo se precisar de mais alguma coisa.
resolved-by-agent = { $agent } marcou esta conversa como resolvida. Escreva de novo se precisar de mais alguma coisa.
idle-reminder = Você ainda precisa de ajuda? Esta conversa será encerrada se não tivermos resposta.
ask-score = Como foi o atendimento?
score-thanks = Obrigado pela sua avaliação.
resolved-idle = Esta conversa foi encerrada por inatividade. Escreva de novo para reabri-la.
sources = { $count ->
    [one] Fonte
   *[other] Fontes
}
did-that-solve-it = Isso resolveu?
solved-yes = Sim, resolvido
solved-no = Ainda não
talk-to-a-human = Falar com uma pessoa
something-else = Outra coisa
your-answer = Sua resposta
send-answers = Enviar respostas
more = Mais…
more-prompt = O que gostaria de fazer?
close-ticket = Encerrar esta conversa
memory-show = O que lembra sobre mim
memory-correct = Corrigir
memory-erase = Apagar
continue-privately = Continuar em privado
went-private = Só você e a nossa equipe podem ler esta conversa, então você pode informar seus dados aqui.
done = Feito.
memory-empty = Não guardo nada sobre você.
thread-name = Pedido de suporte
chat-title = Suporte
chat-welcome = Como podemos ajudar?
chat-intro = Um assistente automático responde com base nas nossas páginas de ajuda e passa você para uma pessoa quando não consegue.
chat-placeholder = Escreva uma mensagem
chat-attach = Anexar um arquivo
chat-send = Enviar
chat-new = Nova conversa
chat-earlier = Suas conversas
chat-transcript = Salvar esta conversa
chat-back = Ir para o chat de suporte
chat-you = Você
chat-assistant = Assistente (automático)
chat-typing = O assistente está digitando
chat-offline = A conexão caiu. Tente novamente.
state-bot = Assistente automático
state-queued = Aguardando uma pessoa
state-claimed = Falando com { $agent }
state-resolved = Resolvida
refused-erased = Este chamado foi apagado.
refused-empty_text = O texto está vazio.
file-too-large = Os arquivos podem ter até { $limit } MB.
refused-text_too_long = O texto tem mais de { $limit } caracteres.
refused-stale_question = Essa pergunta já foi respondida ou a conversa avançou.
refused-missing_answer = Falta a resposta para "{ $question }".
refused-stale_feedback = Essa resposta já foi avaliada ou a conversa avançou.
refused-already_resolved = Este chamado já está resolvido.
refused-not-yours = Só quem abriu este chamado pode usar estes botões.
refused-too-fast = Você está enviando mensagens muito rápido. Aguarde um momento.
refused-too-many-open = Você tem muitas conversas abertas. Continue em uma delas.
refused-already_private = Esta conversa já é privada.
refused-blocked = Você não pode usar o suporte aqui.
unavailable = Algo deu errado do nosso lado e isso não foi salvo. Tente novamente.
