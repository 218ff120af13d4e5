package tools

import "slices"

// Readers returns the default tools that change nothing.
func Readers() []*Tool {
	return []*Tool{
		noteRead.tool(),
		noteDiff.tool(),
		fileReadBinaryMetadata.tool(),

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
		noteTransition.tool(),
		fileImport.tool(),
		attachmentImport.tool(),
		noteAttach.tool(),
		attachmentEmbed.tool(),
		fileMove.tool(),
		noteMove.tool(),
		fileRename.tool(),
		noteRename.tool(),
		fileDelete.tool(),
		noteDelete.tool(),
		folderCreate.tool(),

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
		batchApply.tool(),
		attachmentRead.tool(),

		vaultOverview.tool(),
		vaultContext.tool(),
		graphQuery.tool(),

		baseQuery.tool(),

		tagRename.tool(),
		headingRename.tool(),
	}
}

// All returns every tool.
func All() []*Tool { return slices.Concat(Readers(), Writers(), OptIn(), []*Tool{evalTool()}) }
