package moment

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-playground/locales/ar"
	"github.com/go-playground/locales/ca"
	"github.com/go-playground/locales/cs"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/de_AT"
	"github.com/go-playground/locales/el"
	"github.com/go-playground/locales/en"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/fa"
	"github.com/go-playground/locales/fi"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/he"
	"github.com/go-playground/locales/hu"
	"github.com/go-playground/locales/id"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/ja"
	"github.com/go-playground/locales/ko"
	"github.com/go-playground/locales/ms"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/pl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/ro"
	"github.com/go-playground/locales/ru"
	"github.com/go-playground/locales/sk"
	"github.com/go-playground/locales/sr_Latn"
	"github.com/go-playground/locales/sv"
	"github.com/go-playground/locales/th"
	"github.com/go-playground/locales/tr"
	"github.com/go-playground/locales/uk"
	"github.com/go-playground/locales/vi"
	"github.com/go-playground/locales/zh"
)

var (
	sundayWeeks   = weekRule{time.Sunday, 6}
	mondayWeeks   = weekRule{time.Monday, 7} // week 1 holds 1 January
	saturdayWeeks = weekRule{time.Saturday, 12}
)

const (
	dayThenMonth = `D[oD]?(\[[^\[\]]*\]|\s)+MMMM?`

	slashed = "HH:mm|DD/MM/YYYY|D MMMM YYYY|LL LT|dddd, LLL"
	dotted  = "HH:mm|DD.MM.YYYY|D. MMMM YYYY|LL LT|dddd, LLL"
	central = "H:mm|DD.MM.YYYY|D. MMMM YYYY|LL LT|dddd LLL"
	iberian = "|DD/MM/YYYY|D [de] MMMM [de] YYYY|"
	chinese = "0|凌晨|6|早上|9|上午|11.5|中午|12.5|下午|18|晚上"
)

var languages = []language{
	{name: "en", cldr: en.New, weeks: sundayWeeks, ordinal: english, presets: "h:mm A|MM/DD/YYYY|MMMM D, YYYY|LL LT|dddd, LLL"},
	{name: "en-gb", cldr: en.New, weeks: isoWeeks, ordinal: english, presets: slashed},
	{name: "en-au", cldr: en.New, weeks: weekRule{time.Sunday, 4}, ordinal: english, presets: "h:mm A|DD/MM/YYYY|D MMMM YYYY|LL LT|dddd, LLL"},
	{name: "en-ca", cldr: en.New, weeks: sundayWeeks, ordinal: english, presets: "h:mm A|YYYY-MM-DD|MMMM D, YYYY|LL LT|dddd, LLL"},
	{name: "en-nz", cldr: en.New, weeks: isoWeeks, ordinal: english, presets: "h:mm A|DD/MM/YYYY|D MMMM YYYY|LL LT|dddd, LLL"},
	{
		name: "de", cldr: de.New, weeks: isoWeeks, ordinal: suffix("."), presets: dotted,
		MMM: but("Sept.", "Sep."), dd: each(noDot),
	},
	{name: "de-at", cldr: de_AT.New, weeks: isoWeeks, ordinal: suffix("."), presets: dotted, dd: each(noDot)},
	{name: "fr", cldr: fr.New, weeks: isoWeeks, ordinal: french(""), presets: "HH:mm|DD/MM/YYYY|D MMMM YYYY|LL LT|dddd LLL"},
	{name: "fr-ca", cldr: fr.New, weeks: sundayWeeks, ordinal: french("e"), presets: "HH:mm|YYYY-MM-DD|D MMMM YYYY|LL LT|dddd LLL"},
	{
		name: "es", cldr: es.New, weeks: isoWeeks, ordinal: suffix("º"), presets: "H:mm" + iberian + "LL LT|dddd, LLL",
		MMM: but("sept.", "sep."), dd: spelt("do lu ma mi ju vi sá"),
	},
	{
		name: "es-mx", cldr: es.New, weeks: weekRule{time.Sunday, 4}, ordinal: suffix("º"), presets: "H:mm" + iberian + "LL LT|dddd, LLL",
		MMM: but("sept.", "sep."), dd: spelt("do lu ma mi ju vi sá"),
	},
	{
		name: "pt-br", cldr: pt.New, weeks: sundayWeeks, ordinal: suffix("º"), presets: "HH:mm" + iberian + "LL [às] LT|dddd, LLL",
		MMM: each(noDot), ddd: each(noDot), dd: spelt("do 2ª 3ª 4ª 5ª 6ª sá"),
	},
	{
		name: "pt", cldr: pt.New, weeks: isoWeeks, ordinal: suffix("º"), presets: "HH:mm" + iberian + "LL LT|dddd, LLL",
		MMM: each(noDot), dddd: each(capital), ddd: each(noDot, capital), dd: spelt("Do 2ª 3ª 4ª 5ª 6ª Sá"),
	},
	{name: "it", cldr: it.New, weeks: isoWeeks, ordinal: suffix("º"), presets: "HH:mm|DD/MM/YYYY|D MMMM YYYY|LL LT|dddd LLL", dd: each(firstTwo)},
	{name: "nl", cldr: nl.New, weeks: isoWeeks, ordinal: dutch, presets: "HH:mm|DD-MM-YYYY|D MMMM YYYY|LL LT|dddd LLL", ddd: each(withDot)},
	{
		name: "ru", cldr: ru.New, weeks: isoWeeks, ordinal: by("D", "-го", "M d DDD", "-й", "w W", "-я"), afterDay: dayThenMonth,
		presets: "H:mm|DD.MM.YYYY|D MMMM YYYY г.|LL, LT|dddd, LLL", partsOfDay: "0|ночи|4|утра|12|дня|17|вечера",
		MMMM: spelt("январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь"),
		MMM:  but("мар.", "март", "мая", "май", "июн.", "июнь", "июл.", "июль"),

		mmmAfterDay: but("март", "мар.", "май", "мая", "июнь", "июня", "июль", "июля"),
	},
	{
		name: "uk", cldr: uk.New, weeks: mondayWeeks, ordinal: by("D", "-го", "M d DDD w W", "-й"), afterDay: dayThenMonth,
		presets: "HH:mm|DD.MM.YYYY|D MMMM YYYY р.|LL, LT|dddd, LLL", partsOfDay: "0|ночі|4|ранку|12|дня|17|вечора",
		MMMM: spelt("січень лютий березень квітень травень червень липень серпень вересень жовтень листопад грудень"),
		MMM:  each(noDot), dddd: but("ʼ", "’"),
	},
	{
		name: "pl", cldr: pl.New, weeks: isoWeeks, ordinal: suffix("."), afterDay: "D MMMM",
		presets: "HH:mm|DD.MM.YYYY|D MMMM YYYY|LL LT|dddd, LLL",
		MMMM:    spelt("styczeń luty marzec kwiecień maj czerwiec lipiec sierpień wrzesień październik listopad grudzień"),
		ddd:     but("niedz.", "ndz", ".", ""), dd: spelt("Nd Pn Wt Śr Cz Pt So"),
	},
	{
		name: "cs", cldr: cs.New, weeks: isoWeeks, ordinal: suffix("."), presets: central, afterDay: `DD?[o.]?(\[[^\[\]]*\]|\s)+MMMM`,
		MMMM: spelt("leden únor březen duben květen červen červenec srpen září říjen listopad prosinec"),
	},
	{
		name: "sk", cldr: sk.New, weeks: isoWeeks, ordinal: suffix("."), presets: central,
		MMMM: spelt("január február marec apríl máj jún júl august september október november december"),
	},
	{
		name: "hu", cldr: hu.New, weeks: isoWeeks, ordinal: suffix("."), partsOfDay: "0|DE|12|DU",
		presets: "H:mm|YYYY.MM.DD.|YYYY. MMMM D.|LL LT|LL, dddd LT",
		MMM:     but("febr.", "feb."), ddd: spelt("vas hét kedd sze csüt pén szo"), dd: each(strings.ToLower),
	},
	{
		name: "ro", cldr: ro.New, weeks: mondayWeeks, ordinal: suffix(""), presets: "H:mm|DD.MM.YYYY|D MMMM YYYY|LL LT|dddd, LLL",
		MMM: but("mar.", "mart."), ddd: each(noDot, capital), dd: each(firstTwo, capital),
	},
	{
		name: "sr", cldr: sr_Latn.New, weeks: mondayWeeks, ordinal: suffix("."), presets: "H:mm|D. M. YYYY.|D. MMMM YYYY.|LL LT|dddd, LLL",
		MMM: spelt("jan. feb. mar. apr. maj jun jul avg. sep. okt. nov. dec."), ddd: each(withDot),
	},
	{
		name: "sv", cldr: sv.New, weeks: isoWeeks, ordinal: swedish, presets: "HH:mm|YYYY-MM-DD|D MMMM YYYY|LL [kl.] LT|dddd LLL",
		MMM: but("mars", "mar", "juni", "jun", "juli", "jul", ".", ""), ddd: but("tors", "tor"),
	},
	{
		name: "da", cldr: da.New, weeks: isoWeeks, ordinal: suffix("."), presets: "HH:mm|DD.MM.YYYY|D. MMMM YYYY|LL LT|dddd [d.] LL [kl.] LT",
		MMM: each(noDot), ddd: each(noDot),
	},
	{
		name: "nb", cldr: nb.New, weeks: isoWeeks, ordinal: suffix("."), presets: "HH:mm|DD.MM.YYYY|D. MMMM YYYY|LL [kl.] LT|dddd LLL",
		MMM: but("mar.", "mars", "jun.", "juni", "jul.", "juli"), ddd: each(firstTwo, withDot), dd: each(noDot),
	},
	{
		name: "fi", cldr: fi.New, weeks: isoWeeks, ordinal: suffix("."), presets: "HH.mm|DD.MM.YYYY|Do MMMM[ta] YYYY|LL, [klo] LT|dddd, LLL",
		MMMM: but("kuuta", "kuu"), MMM: but("k.", ""), dddd: but("ina", "i", "kona", "ko"),
	},
	{
		name: "ca", cldr: ca.New, weeks: isoWeeks, ordinal: catalan, afterDay: `D[oD]?\s+MMMM`,
		presets: "H:mm|DD/MM/YYYY|D MMMM [de] YYYY|LL [a les] LT|dddd LLL",
		MMMM:    but("de ", "", "d’", ""), MMM: but("de ", "", "d’", ""), dd: each(noDot),
	},
	{
		name: "el", cldr: el.New, weeks: isoWeeks, ordinal: suffix("η"), afterDay: "D.*MMMM", partsOfDay: "0|ΠΜ|12|ΜΜ",
		presets: "h:mm A|DD/MM/YYYY|D MMMM YYYY|LL LT|dddd, LLL",
		MMMM:    spelt("Ιανουάριος Φεβρουάριος Μάρτιος Απρίλιος Μάιος Ιούνιος Ιούλιος Αύγουστος Σεπτέμβριος Οκτώβριος Νοέμβριος Δεκέμβριος"),
		MMM:     but("ΐ", "ϊ"), ddd: but("ί", "ι", "έ", "ε", "ά", "α"), dd: but("έ", "ε", "ά", "α"),
	},
	{
		name: "tr", cldr: tr.New, weeks: mondayWeeks, ordinal: turkish, presets: "HH:mm|DD.MM.YYYY|D MMMM YYYY|LL LT|dddd, LLL",
		partsOfDay: "0|ÖÖ|12|ÖS", dd: spelt("Pz Pt Sa Ça Pe Cu Ct"),
	},
	{
		name: "he", cldr: he.New, weeks: sundayWeeks, ordinal: suffix(""), presets: "HH:mm|DD/MM/YYYY|D [ב]MMMM YYYY|LL LT|dddd, LLL",
		partsOfDay: "0|לפנות בוקר|5|בבוקר|10|לפני הצהריים|12|אחרי הצהריים|18|בערב",
		dddd:       but("יום ", ""), ddd: but("יום ", "", "שבת", "ש׳"), dd: but("׳", ""),
	},
	{
		name: "ar", cldr: ar.New, weeks: saturdayWeeks, ordinal: suffix(""), zero: '٠', partsOfDay: "0|ص|12|م",
		presets: "HH:mm|D/\u200fM/\u200fYYYY|D MMMM YYYY|LL LT|dddd LLL",
		dddd:    but("الاثنين", "الإثنين"), ddd: spelt("أحد إثنين ثلاثاء أربعاء خميس جمعة سبت"), dd: spelt("ح ن ث ر خ ج س"),
	},
	{
		name: "fa", cldr: fa.New, weeks: saturdayWeeks, ordinal: suffix("م"), zero: '۰', presets: slashed,
		partsOfDay: "0|قبل از ظهر|12|بعد از ظهر", MMMM: but("\u0654", ""), MMM: but("\u0654", ""),
		dddd: but("یکش", "یک\u200cش", "پنجش", "پنج\u200cش"), ddd: but("یکش", "یک\u200cش", "پنجش", "پنج\u200cش"),
		dd: spelt("ی د س چ پ ج ش"),
	},
	{
		name: "id", cldr: id.New, weeks: sundayWeeks, ordinal: suffix(""), partsOfDay: "0|pagi|11|siang|15|sore|19|malam",
		presets: "HH.mm|DD/MM/YYYY|D MMMM YYYY|LL [pukul] LT|dddd, LLL",
		MMM:     but("Agu", "Agt"), dd: spelt("Mg Sn Sl Rb Km Jm Sb"),
	},
	{
		name: "ms", cldr: ms.New, weeks: mondayWeeks, ordinal: suffix(""), partsOfDay: "0|pagi|11|tengahari|15|petang|19|malam",
		presets: "HH.mm|DD/MM/YYYY|D MMMM YYYY|LL [pukul] LT|dddd, LLL",
		MMM:     but("Ogo", "Ogs"), dd: spelt("Ah Is Sl Rb Km Jm Sb"),
	},
	{
		name: "vi", cldr: vi.New, weeks: isoWeeks, ordinal: suffix(""), partsOfDay: "0|SA|12|CH",
		presets: "HH:mm|DD/MM/YYYY|D MMMM [năm] YYYY|LL LT|dddd, LLL",
		MMM:     numbered("Thg %02d"), dddd: each(strings.ToLower), ddd: but("Th ", "T"),
	},
	{
		name: "th", cldr: th.New, weeks: sundayWeeks, ordinal: suffix(""), partsOfDay: "0|ก่อนเที่ยง|12|หลังเที่ยง",
		presets: "H:mm|DD/MM/YYYY|D MMMM YYYY|LL เวลา LT|วันddddที่ LLL",
		dddd:    but("วัน", ""), ddd: spelt("อาทิตย์ จันทร์ อังคาร พุธ พฤหัส ศุกร์ เสาร์"),
	},
	{
		name: "ja", cldr: ja.New, weeks: sundayWeeks, ordinal: by("d D DDD", "日"), partsOfDay: "0|午前|12|午後",
		presets: "HH:mm|YYYY/MM/DD|YYYY年M月D日|LL LT|LL dddd LT",
	},
	{
		name: "ko", cldr: ko.New, weeks: sundayWeeks, ordinal: by("d D DDD", "일", "M", "월", "w W", "주"), partsOfDay: "0|오전|12|오후",
		presets: "A h:mm|YYYY.MM.DD.|YYYY년 MMMM D일|LL LT|LL dddd LT",
	},
	{
		name: "zh-cn", cldr: zh.New, weeks: isoWeeks, ordinal: by("d D DDD", "日", "M", "月", "w W", "周"), partsOfDay: chinese,
		presets: "HH:mm|YYYY/MM/DD|YYYY年M月D日|LLAh点mm分|LLddddAh点mm分", dd: but("周", ""),
	},
	{
		name: "zh-tw", cldr: zh.New, weeks: sundayWeeks, ordinal: by("d D DDD", "日", "M", "月", "w W", "週"), partsOfDay: chinese,
		presets: "HH:mm|YYYY/MM/DD|YYYY年M月D日|LL LT|LLdddd LT", ddd: but("周", "週"), dd: but("周", ""),
	},
}

// numbered names each month by its number.
func numbered(format string) respelling {
	return func(months []string) (names []string) {
		for i := range months {
			names = append(names, fmt.Sprintf(format, i+1))
		}
		return names
	}
}
