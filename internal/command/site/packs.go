package site

import (
	"fmt"
	"strings"

	"github.com/kindscope/kindscope/internal/command/packs"
	"github.com/kindscope/kindscope/internal/model/packlist"
)

func (s Site) addPacks(files map[string][]byte) {
	for name, data := range files {
		s["samples/"+name] = data
	}
	if len(files) > 0 {
		s["notices.txt"] = fmt.Appendf(s["notices.txt"], "\nThis site also holds other projects' CRDs. Their licences are in %s*/samples/%s.\n", folderPrefix, packs.NoticesFile)
	}
}

// fetchedOnUse tells the files of packs, which are too many to keep for every visitor.
func fetchedOnUse(name string) bool {
	name = strings.TrimPrefix(name, "samples/")
	return strings.HasPrefix(name, packlist.Folder+"/") && name != packlist.ListFile && name != packlist.OfferedFile
}
