package language

import (
	"strings"
	"sync"
)

// IsFiller reports whether a word only holds a question together, as "how" and
// "the" do. Rarity cannot tell: notes seldom ask, and in a vault of several
// languages the small words of one are rare enough to look important.
func IsFiller(word string) bool { return fillers()[word] }

var fillers = sync.OnceValue(func() map[string]bool {
	const words = `
		about after all also am an and any anything are as at be been before being between but by can could did do does
		doing done for from get had has have he her here him his how if in into is it its just me much my need no not of off
		on one only or our out she should so some something than that the their them then there these they this those to up
		us want was way we were what when where whether which while who whom whose why will with without would you your

		aber auf aus bei das dem den der des die ein eine einem einen einer fur ich ist kann mein meine meinen mit nicht
		oder sich sind und von wann warum welche wer wie wird wo zu

		avec ce ces comment dans de du en est et je la le les mes mon ou par pas peux pour pourquoi puis quand que quel
		quelle qui sur un une

		como con cual cuando del donde el es las los mi mis para por puedo se una
		che come da di dos em meu minha non os per posso um uma

		был была были было где для если есть зачем из или как какая какие каким каких какого какое каком какои какую каков
		какова кем когда кого кто куда ли мне можно мои на не от по почему сколько чего чем что это

		الى التي الذي الذين اي اين على عن في كان كانت كم كيف لماذا ما ماذا متى مع من هذا هذه هل هو هي

		什么 什麼 为什 為什 怎么 怎麼 怎样 如何 哪个 哪些 哪里 多少 是否`
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
})
