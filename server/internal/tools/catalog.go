package tools

// All is the catalogue: the one list of tools. Each says for itself who gets it.
func All() []*Tool {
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

		changeList.tool(),
		changeUndo.tool(),
		reviewList.tool(),
		batchApply.tool(),
		attachmentRead.tool(),

		vaultOverview.tool(),
		vaultContext.tool(),
		graphQuery.tool(),

		baseQuery.tool(),
		vaultQuery.tool(),

		tagRename.tool(),
		headingRename.tool(),

		vaultProperties.tool(),
		propertyRename.tool(),
		vaultReplace.tool(),
		linkRetarget.tool(),
		noteMerge.tool(),
		noteExtract.tool(),
		taskMove.tool(),
		baseWrite.tool(),
		trashList.tool(),
		trashRestore.tool(),

		appView.tool(),
		fileOpen.tool(),
		appCommand.tool(),
		obsidianEval.tool(),
	}
}
