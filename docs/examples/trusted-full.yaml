# yaml-language-server: $schema=../settings.schema.json
# All 42 default tools over the whole vault, and imports from Downloads.
# Deleted files still go to the trash, and obsidian_eval stays off.
preset: full
delete:
  mode: trash
imports:
  allowedRoots: [~/Downloads]
  collision: increment
# Set this if the vault is a git repository, for one commit per change.
git:
  autocommit: false
