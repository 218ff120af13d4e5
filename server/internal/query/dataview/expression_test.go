package dataview_test

import "testing"

const expressions = `
= [1 + 2 * 3, 10 - 4 -3, 7 % 4, 1 / 0, true or false and false, !1 = false]  → [7,3,3,null,false,true]
= [null < 0, "a" < "B", "a10" < "a2", "a" = "A", 1 = "1", [1] < true]        → [true,true,true,false,false,true]
= ["a" + 1.50 + null, 2 * "ab", "\d\"\\", "😀a"[2], length("😀")]             → ["a1.5\\-","abab","\\d\"\\","a",2]
= [[1, 2], [3]][0] + [{a: 1, b: 2} + {a: 3}, null * null]                    → [1,2,{"a":3,"b":2},null]
= [string(1 / 0), string(0.0000001), string([1, [2, {a: null}]])]            → ["Infinity","1e-7","1, [2, { a: \\- }]"]
= [((x, y) => x - y)(5, 2), map([1, 2], (x) => map([3], (y) => x * y))]      → [3,[[3],[6]]]
= [date(today), date(now), date(sow), date(eow), date("end-of-month").day]   → ["2027-03-17","2027-03-17T10:30:00","2027-03-15","2027-03-21T23:59:59",31]
= [date(2027-01-03T10:00:00Z), date(2027-01-03T10:00:00Z).hour]              → ["2027-01-03T12:00:00",10]
= [date("2027-02-30"), date("2027-02"), date([[Log 2027-03-15]])]            → [null,"2027-02-01","2027-03-15"]
= [date("3 feb 99", "d MMM yy"), date("2027-W02", "kkkk-'W'WW")]             → ["1999-02-03","2027-01-11"]
= [date(2027-01-31) + dur(1 month), date(today) - dur(1.5 d), date(now) - null] → ["2027-02-28","2027-03-15T12:00:00",null]
= [(date(2027-03-01) - date(2027-01-01)).days, string(date(2026-01-01) - date(2027-02-10))] → [60,"-1 year, -1 month, -1 week, -2 days"]
= [dur(1 w) = dur(7 d), dur(90 m).hours, string(dur(90m) * 2), dur("1h, 5 s")] → [false,1.5,"3 hours",3605000]
= [dateformat(date(now), "DDDD 'at' t, YYYY"), durationformat(dur(50 h), "d'd' hh")] → ["Wednesday, March 17, 2027 at 10:30 AM, YYYY","2d 02"]
= [string(date(today)), striptime(this.file.mtime), this.file.mtime.hour]    → ["March 17, 2027","2027-03-17",9]
= [round(-2.5), round(0.125, 2), round(1.45, 1), floor([1.5, null]), number("a-3.5b")] → [-2,0.13,1.4,[1,null],-3.5]
= [currencyformat(-1234.5), currencyformat(1234.5, "JPY"), currencyformat(1, "CHF")] → ["-$1,234.50","¥1,235","CHF 1.00"]
= [min(2, null, 1), max([]), maxby(["a", "bb"], (s) => length(s)), average([1, 2]), sum(["a", 1])] → [1,null,"bb",1.5,"a1"]
= [reduce([8, 2], "/"), reduce([1, null, 2], (a, b) => a + b), product(3)]   → [4,3,3]
= [contains(["work"], "or"), econtains(["work"], "or"), icontains("É", ["é", "e"]), contains(this, "rating")] → [true,false,[true,false],true]
= [containsword("a.b c", ["B", "a.", "x"]), any(null, (x) => x), all([]), none([0])] → [[true,true,false],true,true,true]
= [sort(["b", "A", null, 2]), unique([2, 1, 2]), flat([1, [2, [3]]]), slice([1, 2, 3], -2, -1)] → [[null,2,"A","b"],[1,2],[1,2,[3]],[2]]
= [default([1, null], 0), ldefault([null], 0), choice([0, 1], "y", "n"), firstvalue([null, 2])] → [[1,0],[null],["n","y"],2]
= [upper("ß"), replace("ab", "", "-"), substring("abc", 2, 0), truncate("abcdef", 5), padleft("7", 4, "ab")] → ["SS","a-b","ab","ab...","aba7"]
= [regexmatch("a|b", "ab"), regexreplace("é1 é2", "(?<=é)(\d)", "<$1>"), split("a1b", "(\d)"), split("ab", "")] → [true,"é<1> é<2>",["a","1","b"],["a","b"]]
= [regexreplace("aab", "(?<x>a)\1(b)", "$2$<x>"), display(["**a** [[b|c]]", this.author, null])] → ["ba","a c, Frank, "]
= [this.author, string(this.author), this.author.born.year, this.author = [[herbert]], [[Gone]].x] → ["[[Herbert.md]]","[[Herbert.md|Frank]]",1920,true,null]
= [meta(![[Emma#^b|x]]), string(link("Emma", "E")), elink("u"), rating]      → [{"display":"x","embed":true,"path":"Emma","subpath":"b","type":"block"},"[[Books/Emma.md|E]]","[u](u)",null]
= [this.read-on, this["Read On"] = this.read-on, extract(this, "rating"), this.file.frontmatter.author] → ["2027-01-31",true,{"rating":9},"[[Herbert|Frank]]"]
= [this.file.etags, this.file.tags, this.file.aliases]                       → [["#sand","#book/classic","#Desert"],["#sand","#book/classic","#book","#Desert"],["Arrakis","Dune I"]]
= [this.file.outlinks, this.file.inlinks]                                    → [["[[Herbert.md]]","[[Books/Emma.md#Part one]]","[[Sequel]]","[[cover.png]]"],["[[Herbert.md]]"]]
`

func TestExpressions(t *testing.T) { wantAnswers(t, expressions) }
