// What a snippet finds around it when Obsidian evaluates it.
import type * as obsidian from 'obsidian';

declare global {
  type DesktopAdapter = obsidian.FileSystemAdapter;
  /** A view that may be a MarkdownView, with that class's private flag. */
  type MaybeEditor = obsidian.View & Partial<Pick<obsidian.MarkdownView, 'requestSave' | 'save' | 'editor'>> & { dirty?: boolean };
  type PrivateApp = obsidian.App & { commands?: { listCommands?(): obsidian.Command[] } };

  const app: obsidian.App;
  /** When this call was issued, in microseconds. */
  const id: number;
  /** When this call may no longer write, in milliseconds. */
  const deadline: number;

  interface Window {
    require: NodeModules;
    /** Calls issued before this time may no longer write. */
    mcpFence: number;
    /** The latest writing call. */
    mcpWrite?: Promise<string>;
    /** Pieces of inputs too long for one command line, by upload. */
    mcpPieces: Record<string, string[]>;
    /** The latest listings, newest first, each with its digest. */
    mcpListings?: [string, string[]][];
  }

  interface NodeModules {
    (name: 'fs'): typeof import('fs');
    (name: 'path'): typeof import('path');
    (name: 'crypto'): typeof import('crypto');
    (name: 'zlib'): typeof import('zlib');
  }
}
