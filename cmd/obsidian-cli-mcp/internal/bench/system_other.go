//go:build !darwin

package main

import "os"

func peakAfterExit(*os.ProcessState) int64 { return 0 }
