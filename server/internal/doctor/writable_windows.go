package doctor

import "golang.org/x/sys/windows"

// writable asks for the right to add a file without adding one, so that a sync service sees nothing.
func writable(folder string) error {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return err
	}
	const share = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_WRITE_DATA, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return err
	}
	return windows.CloseHandle(handle)
}
