package moment

import (
	"slices"
	"strings"
)

// Each of these gives what follows a number to make it an ordinal. token says what is counted.

func suffix(always string) func(int, string) string {
	return func(int, string) string { return always }
}

// by takes pairs of tokens and their suffix.
func by(pairs ...string) func(int, string) string {
	return func(_ int, token string) string {
		for pair := range slices.Chunk(pairs, 2) {
			if slices.Contains(strings.Fields(pair[0]), token) {
				return pair[1]
			}
		}
		return ""
	}
}

func english(n int, _ string) string {
	if last := n % 10; n%100/10 != 1 && last >= 1 && last <= 3 {
		return [...]string{"st", "nd", "rd"}[last-1]
	}
	return "th"
}

func french(afterDay string) func(int, string) string {
	return func(n int, token string) string {
		switch {
		case n == 1 && strings.EqualFold(token, "w"):
			return "re"
		case n == 1:
			return "er"
		case token == "D":
			return afterDay
		}
		return "e"
	}
}

func dutch(n int, _ string) string {
	if n == 1 || n == 8 || n >= 20 {
		return "ste"
	}
	return "de"
}

func swedish(n int, _ string) string {
	if last := n % 10; n%100/10 != 1 && (last == 1 || last == 2) {
		return ":a"
	}
	return ":e"
}

func catalan(n int, token string) string {
	switch {
	case strings.EqualFold(token, "w"):
		return "a"
	case n >= 1 && n <= 4:
		return "rnrt"[n-1 : n]
	}
	return "è"
}

// turkish follows the vowel of the number's last word.
func turkish(n int, token string) string {
	switch {
	case token == "d" || token == "D":
		return ""
	case n%10 != 0:
		return "'" + strings.Fields("inci nci üncü üncü inci ncı nci inci uncu")[n%10-1]
	}
	return "'" + strings.Fields("üncü uncu nci uncu ıncı nci ıncı inci inci ıncı")[n%100/10]
}
