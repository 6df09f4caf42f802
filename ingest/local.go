package ingest

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// LocalFolders returns the folders in which Claude Code, Codex, Gemini CLI, pi and OpenCode keep this user's
// transcripts, as far as they exist.
func LocalFolders() []string {
	home, _ := os.UserHomeDir() // without one, only the variables count
	under := func(base string, names ...string) string {
		if base == "" {
			return ""
		}
		return filepath.Join(base, filepath.Join(names...))
	}
	from := func(variable, otherwise string) string { return cmp.Or(os.Getenv(variable), otherwise) }

	var candidates []string
	for config := range strings.SplitSeq(os.Getenv("CLAUDE_CONFIG_DIR"), ",") {
		candidates = append(candidates, under(strings.TrimSpace(config), "projects"))
	}
	codex := from("CODEX_HOME", under(home, ".codex"))
	candidates = append(candidates,
		under(home, ".claude", "projects"),
		under(from("XDG_CONFIG_HOME", under(home, ".config")), "claude", "projects"),
		under(codex, "sessions"),
		under(codex, "archived_sessions"),
		under(from("PI_CODING_AGENT_DIR", under(home, ".pi", "agent")), "sessions"),
		under(from("XDG_DATA_HOME", under(home, ".local", "share")), "opencode", "storage", "message"),
	)
	// Gemini CLI keeps much else beside its chats.
	gemini := under(from("GEMINI_CLI_HOME", home), ".gemini", "tmp")
	projects, _ := os.ReadDir(gemini)
	for _, project := range projects {
		candidates = append(candidates, under(gemini, project.Name(), "chats"))
	}

	var folders []string
	for _, folder := range candidates {
		if info, err := os.Stat(folder); err == nil && info.IsDir() && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}
