import { Copy, CopyMinus, FilePlus2, FolderInput, FolderPlus, Grid2x2Plus, Pencil, Save, Trash2 } from "lucide-react";
import type { Command } from "../commands/registry.ts";
import { showSidePanel, useLayout } from "../shell/layout.ts";
import { activeFilePath, keepTab, useTabs } from "../tabs/store.ts";
import { copyText } from "../ui/clipboard.ts";
import { showDialog } from "../ui/dialogs.tsx";
import { inRepository } from "../workspace/in-repository.ts";
import { saveNow } from "../workspace/store.ts";
import { deleteItems, moveItemsInto } from "./file-edits.ts";
import { FolderPicker } from "./FolderPicker.tsx";
import { parentFolder } from "./paths.ts";
import { fileId, isFolderId, type ItemId, pathOf, ROOT_ID } from "./tree-index.ts";
import { expandFolder, revealItem, useFileTree } from "./tree-store.ts";

/** What the commands act on: the tree's selection while the tree shows, else the open file. */
export function chosenItems(): ItemId[] {
  const { selected } = useFileTree.getState();
  const { sideOpen, sidePanel } = useLayout.getState();
  if (sideOpen && sidePanel === "files" && selected.length > 0) return selected;
  const path = activeFilePath();
  return path === undefined ? [] : [fileId(path)];
}

function chosenFolder(): string {
  const [id] = chosenItems();
  if (id === undefined) return inRepository("definitions");
  return isFolderId(id) ? pathOf(id) : parentFolder(pathOf(id));
}

async function newAction(): Promise<void> {
  const folder = chosenFolder();
  await (await import("./new-action.tsx")).askForNewAction(folder);
}

function nameNewItem(kind: "file" | "folder"): void {
  const folder = chosenFolder();
  showSidePanel("files");
  expandFolder(folder);
  useFileTree.setState({ naming: { kind, folder } });
}

function rename(): void {
  const [id = ROOT_ID] = chosenItems();
  showSidePanel("files");
  revealItem(id, { focus: false });
  useFileTree.setState({ naming: { kind: "rename", id } });
}

async function move(): Promise<void> {
  const ids = chosenItems();
  const folder = await showDialog<string>((close) => <FolderPicker moving={ids.map(pathOf)} onClose={close} />);
  if (folder !== undefined) moveItemsInto(ids, folder);
}

function save(): Promise<void> {
  keepTab(useTabs.getState().activeId ?? "");
  return saveNow();
}

const category = "File";
const onItems = { category, enabled: () => chosenItems().length > 0 && !chosenItems().includes(ROOT_ID) };

export const FILE_COMMANDS: readonly Command[] = [
  { category, id: "files.newAction", title: "New action…", icon: Grid2x2Plus, shortcut: "Mod+Alt+A", run: newAction },
  {
    category,
    id: "files.newFile",
    title: "New file",
    icon: FilePlus2,
    shortcut: "Mod+Alt+N",
    run: () => nameNewItem("file"),
  },
  { category, id: "files.newFolder", title: "New folder", icon: FolderPlus, run: () => nameNewItem("folder") },
  { ...onItems, id: "files.rename", title: "Rename", icon: Pencil, run: rename },
  { ...onItems, id: "files.move", title: "Move to…", icon: FolderInput, run: move },
  {
    ...onItems,
    id: "files.copyPath",
    title: "Copy path",
    icon: Copy,
    run: () => copyText(chosenItems().map(pathOf).join("\n"), "path"),
  },
  { ...onItems, id: "files.delete", title: "Delete", icon: Trash2, run: () => deleteItems(chosenItems()) },
  {
    category,
    id: "files.collapse",
    title: "Collapse folders",
    icon: CopyMinus,
    run: () => useFileTree.setState({ expanded: [] }),
  },
  { category, id: "files.save", title: "Save now", icon: Save, shortcut: "Mod+S", run: save },
];
