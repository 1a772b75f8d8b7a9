"""The kinds of row in the rollouts of the Codex releases that we know. Each is either read or known to be of no use."""

from __future__ import annotations

_KINDS = {
    "row": """
        session_meta turn_context response_item event_msg compacted world_state token_usage_record
        inter_agent_communication_metadata
    """,
    "response_item": """
        message agent_message reasoning additional_tools compaction context_compaction function_call
        function_call_output custom_tool_call custom_tool_call_output local_shell_call tool_search_call
        tool_search_output web_search_call image_generation_call
    """,
    "event_msg": """
        task_started task_complete turn_aborted item_completed token_count user_message agent_message agent_reasoning
        agent_reasoning_raw_content context_compacted entered_review_mode exited_review_mode thread_goal_updated
        thread_rolled_back thread_settings_applied patch_apply_end mcp_tool_call_end web_search_end
        image_generation_end sub_agent_activity
    """,
    "item": """
        UserMessage AgentMessage Reasoning Plan HookPrompt ContextCompaction EnteredReviewMode ExitedReviewMode
        CommandExecution FileChange McpToolCall WebSearch ImageView ImageGeneration CollabAgentToolCall SubAgentActivity
    """,
}


def unknown_kinds(found: set[tuple[str, str]]) -> list[str]:
    """The names among `found` that we do not know. Each comes after its level, such as "row" or "item"."""
    return sorted(name for level, name in found if name not in _KINDS[level].split())
