package tools

import "slices"

// Readers returns the default tools that change nothing.
func Readers() []*Tool {
	return []*Tool{
		noteRead.tool(),
		// note_diff, file_read_binary_metadata (lead)

		vaultSearch.tool(),
		noteList.tool(),
		vaultTags.tool(),
		unresolvedLinks.tool(),
		tasksList.tool(),
		backlinksGet.tool(),
		outlinksGet.tool(),

		canvasRead.tool(),
	}
}

// Writers returns the default tools that change the vault.
func Writers() []*Tool {
	return []*Tool{
		noteCreate.tool(),
		noteAppend.tool(),
		// files (lead)

		noteSetFrontmatter.tool(),
		noteReplaceRange.tool(),
		noteInsertAt.tool(),
		noteReplace.tool(),
		noteInsert.tool(),
		dailyOpen.tool(),
		dailyAppend.tool(),
		taskCreate.tool(),
		taskUpdate.tool(),

		canvasCreate.tool(),
		canvasUpsertNodes.tool(),
		canvasUpsertEdges.tool(),
		canvasRemove.tool(),
		canvasAddNode.tool(),
		canvasAddEdge.tool(),
		canvasAutoLayout.tool(),
		canvasOpen.tool(),
	}
}

// OptIn returns the tools that are listed only when the settings ask for them.
func OptIn() []*Tool {
	return []*Tool{
		changeList.tool(),
		changeUndo.tool(),
		// changes, batches, attachment_read (lead)

		vaultOverview.tool(),
		vaultContext.tool(),
		graphQuery.tool(),

		baseQuery.tool(),

		tagRename.tool(),
		headingRename.tool(),
	}
}

// EvalName is the tool that runs a caller's JavaScript. It has a switch of its own.
const EvalName = "obsidian_eval"

// All returns every tool.
func All() []*Tool { return slices.Concat(Readers(), Writers(), OptIn()) }
