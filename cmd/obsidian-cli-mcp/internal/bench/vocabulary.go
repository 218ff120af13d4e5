package main

import (
	"math"
	"math/rand/v2"
	"strings"
)

// A language makes up words. Their frequencies follow Zipf's law over a million ranks, so the
// vocabulary keeps growing with the vault, and frequent words are the short ones.
type language struct {
	share        int        // per cent of notes
	sounds       [][]string // a syllable takes one of each; earlier ones are likelier
	length       float64    // syllables added for each tenfold fall in frequency
	space, stop  string
	frequency    *rand.Zipf
	wordsForRank map[uint64]string
}

func newLanguages(random *rand.Rand) []*language {
	sounds := func(groups ...string) (all [][]string) {
		for _, group := range groups {
			all = append(all, strings.Split(group, ","))
		}
		return all
	}
	block := func(first rune, count, step int) [][]string {
		var characters []string
		for i := range count {
			characters = append(characters, string(first+rune(i*step)))
		}
		return [][]string{characters}
	}
	japanese := sounds("の,に,は,を,た,が,で,て,と,し,れ,さ,あ,い,う,か,き,く,こ,す,な,ま,も,ら,り,る,ン,ス,ト,ル,イ,ク")
	japanese[0] = append(japanese[0], block(0x4E00, 900, 7)[0]...)
	languages := []*language{
		{share: 64, length: 0.5, space: " ", stop: ". ", sounds: sounds("t,,s,r,c,m,p,d,l,n,b,f,h,w,g,th,v,st,pr,ch,tr,k,sh,j,qu", "e,a,i,o,u,ea,ou,y,ai", ",,,n,r,s,t,l,d,m,ng,nt,ck,x")},
		{share: 10, length: 0.55, space: " ", stop: ". ", sounds: sounds("d,l,s,,c,m,p,r,t,v,n,b,g,f,sch,z,ç,ñ", "e,a,o,i,u,é,ie,au,ä,ü,ó,è,ã", ",,,n,s,r,l,t,ch")},
		{share: 8, length: 0.6, space: " ", stop: ". ", sounds: sounds("н,т,с,р,в,л,к,м,д,п,з,б,г,ч,ст,пр,х,ж,ш", "о,е,а,и,у,я,ы,ю", ",,,,н,т,л,м,в,й")},
		{share: 2, length: 0.7, space: " ", stop: ". ", sounds: sounds("τ,ν,κ,π,ρ,μ,λ,δ,γ,χ,θ,φ", "α,ο,ι,ε,η,ά,ό,έ,ου,ω")},
		{share: 3, length: 0.5, space: " ", stop: ". ", sounds: sounds("ل,م,ن,ر,ت,ب,ع,د,س,ف,ك,ق,ح,ج", "ا,ي,و,ه,ل,م,ر")},
		{share: 2, length: 0.5, space: " ", stop: "। ", sounds: sounds("क,र,ह,स,न,म,त,ल,प,य,व,द,ज,ब,ग", "ा,,े,ी,ि,ो,ु,ं")},
		{share: 3, length: 0.45, space: " ", stop: ". ", sounds: block(0xAC00, 1100, 7)},
		{share: 4, length: 0.3, stop: "。", sounds: block(0x4E00, 3000, 5)},
		{share: 4, length: 0.45, stop: "。", sounds: japanese},
	}
	for _, l := range languages {
		l.frequency, l.wordsForRank = rand.NewZipf(random, 1.22, 3, 1_000_000), map[uint64]string{}
	}
	return languages
}

func (l *language) word() string { return l.ranked(l.frequency.Uint64()) }

func (l *language) ranked(rank uint64) string {
	word, made := l.wordsForRank[rank]
	if made {
		return word
	}
	random := rand.New(rand.NewPCG(rank, uint64(len(l.sounds[0]))))
	for range max(1, int(0.6+math.Log10(float64(rank+1))*l.length+1.2*random.Float64())) {
		for _, choices := range l.sounds {
			word += choices[skewed(random, len(choices))]
		}
	}
	l.wordsForRank[rank] = word
	return word
}

// skewed picks a number below n, favouring small ones.
func skewed(random *rand.Rand, n int) int {
	x := random.Float64()
	return int(x * x * float64(n))
}

func capitalised(s string) string {
	for i := range s {
		if i > 0 {
			return strings.ToUpper(s[:i]) + s[i:]
		}
	}
	return strings.ToUpper(s)
}
