# Model-translated from English, and not yet checked by a speaker. What is missing falls back to English.

automated = أنا مساعد آلي. يمكنك طلب التحدث إلى موظف في أي وقت.
greeting = مرحبًا! كيف يمكنني مساعدتك؟
thanks = على الرحب والسعة! اكتب لنا إذا احتجت إلى شيء آخر.
farewell = مع السلامة! اكتب لنا إذا احتجت إلى شيء آخر.
who_is_this = أنت تتحدث مع مساعد آلي. كيف يمكنني مساعدتك؟
acknowledged = هل يمكنني مساعدتك في شيء آخر؟
not-sure = أريد أن أتأكد من إعطائك الإجابة الصحيحة.
rest-unknown = لا أعرف الإجابة عن الباقي.
which-entry = أي من هذه الخيارات أقرب إلى سؤالك؟
which-entry-header = الموضوع
none-of-these = لا شيء مما سبق
none-of-these-description = حوّل سؤالي إلى موظف
invite-details = آسف لأن ذلك لم يساعد. أخبرني المزيد عن المشكلة أو اطلب التحدث إلى موظف.
handoff-requested = بالتأكيد.
handoff-no_answer = لا أعرف الإجابة ولا أريد أن أخمّن.
handoff-none_of_these = إذن ليست لدي الإجابة.
handoff-unhelpful = آسف، إجاباتي لا تساعدك.
handoff-loop = يبدو أنني أكرر كلامي.
handoff-needs_staff = هذا الأمر يحتاج إلى موظف.
handoff-topic = هذا يحتاج إلى موظف.
handoff-upset = أعتذر عن ذلك.
handoff-unconfirmed_action = لم أتمكن من التأكد من إتمام ذلك، لذا يجب أن يتحقق موظف.
handoff-paused = سيساعدك موظف في ذلك.
handoff-taken_over = سيتولى موظف المحادثة.
handoff-failure = آسف، لا أستطيع الإجابة الآن.
handoff-notice = حوّلت هذه المحادثة إلى فريقنا، فلن تحتاج إلى تكرار كلامك.
wait-unknown = سيرد عليك أحد هنا في أقرب وقت.
wait-closed = يعود الفريق بعد نحو { $wait }، الساعة { $time } بتاريخ { $date }.
wait-known = مدة الانتظار المعتادة: { $wait } على الأكثر.
minutes = { $count ->
    [one] دقيقة
    [two] دقيقتان
    [few] { $count } دقائق
   *[other] { $count } دقيقة
}
hours = { $count ->
    [one] ساعة
    [two] ساعتان
    [few] { $count } ساعات
   *[other] { $count } ساعة
}
days = { $count ->
    [one] يوم
    [two] يومان
    [few] { $count } أيام
   *[other] { $count } يومًا
}
claimed = انضم { $agent } إلى المحادثة.
handed-back = أعادك { $agent } إلى المساعد الآلي. اكتب إن احتجت إلى شيء آخر.
released = عدت إلى قائمة الانتظار. سيرد عليك أحد هنا في أقرب وقت.
resolved-by-customer = يسعدني أن المشكلة حُلّت. اكتب لنا إذا احتجت إلى شيء آخر.
resolved-by-agent = أغلق { $agent } هذه المحادثة بعد حلها. اكتب لنا إذا احتجت إلى شيء آخر.
idle-reminder = هل ما زلت بحاجة إلى مساعدة؟ ستُغلق هذه المحادثة إن لم يصلنا رد.
ask-score = كيف كانت خدمتنا؟
score-thanks = شكرًا على تقييمك.
resolved-idle = أُغلقت هذه المحادثة لعدم النشاط. اكتب لإعادة فتحها.
sources = { $count ->
    [one] المصدر
   *[other] المصادر
}
did-that-solve-it = هل حُلّت المشكلة؟
solved-yes = نعم، حُلّت
solved-no = ليس بعد
talk-to-a-human = التحدث إلى موظف
something-else = شيء آخر
your-answer = إجابتك
send-answers = إرسال الإجابات
more = المزيد…
more-prompt = ماذا تريد أن تفعل؟
close-ticket = إغلاق هذه المحادثة
memory-show = ما تتذكره عني
memory-correct = تصحيح
memory-erase = مسح
continue-privately = المتابعة بشكل خاص
went-private = لا يقرأ هذه المحادثة إلا أنت وفريقنا، لذا يمكنك ذكر بياناتك هنا.
done = تم.
memory-empty = لا أحتفظ بأي معلومات عنك.
thread-name = طلب دعم
chat-title = الدعم
chat-welcome = كيف يمكننا مساعدتك؟
chat-intro = يجيب مساعد آلي من صفحات المساعدة لدينا، ويحوّلك إلى موظف إذا لم يستطع.
chat-placeholder = اكتب رسالة
chat-attach = إرفاق ملف
chat-send = إرسال
chat-new = محادثة جديدة
chat-earlier = محادثاتك
chat-transcript = حفظ هذه المحادثة
chat-back = الانتقال إلى محادثة الدعم
chat-you = أنت
chat-assistant = المساعد (آلي)
chat-typing = المساعد يكتب
chat-offline = انقطع الاتصال. يُرجى المحاولة مرة أخرى.
state-bot = مساعد آلي
state-queued = في انتظار موظف
state-claimed = تتحدث إلى { $agent }
state-resolved = تم الحل
refused-erased = تم حذف هذه التذكرة.
refused-empty_text = النص فارغ.
file-too-large = الحد الأقصى لحجم الملف هو { $limit } ميغابايت.
refused-text_too_long = النص أطول من { $limit } حرف.
refused-stale_question = تمت الإجابة عن هذا السؤال أو تجاوزته المحادثة.
refused-missing_answer = لا توجد إجابة عن «{ $question }».
refused-stale_feedback = تم تقييم هذه الإجابة أو تجاوزتها المحادثة.
refused-already_resolved = هذه التذكرة محلولة بالفعل.
refused-not-yours = لا يمكن استخدام هذه الأزرار إلا لمن فتح التذكرة.
refused-too-fast = أنت ترسل الرسائل بسرعة كبيرة. يُرجى الانتظار قليلًا.
refused-too-many-open = لديك محادثات مفتوحة كثيرة. يُرجى المتابعة في إحداها.
refused-already_private = هذه المحادثة خاصة بالفعل.
refused-blocked = لا يمكنك استخدام الدعم هنا.
unavailable = حدث خطأ من جهتنا ولم يُحفظ ذلك. يُرجى المحاولة مرة أخرى.
