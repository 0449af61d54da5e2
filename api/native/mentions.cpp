// Reports the names that a script mentions, for checking it without running it. `src/vm/mentions.rs` describes each.
#include "Luau/Ast.h"
#include "Luau/Parser.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <tuple>

using namespace Luau;

namespace
{

enum Mention { READ, WRITE, LITERAL, COMPUTED, KEY, METHOD, LOCAL, CATCHER, CALLBACK };

typedef void (*Sink)(void* context, int mention, const size_t* numbers, const char* text, size_t size);

AstExpr* bare(AstExpr* node)
{
    if (auto group = node->as<AstExprGroup>())
        return bare(group->expr);
    if (auto cast = node->as<AstExprTypeAssertion>())
        return bare(cast->expr);
    return node;
}

std::string text_of(AstExpr* node)
{
    auto text = node ? node->as<AstExprConstantString>() : nullptr;
    return text ? std::string(text->value.data, text->value.size) : "";
}

// Spells `a.b.c`, if it starts at a global or at a local that stands for one.
struct Speller : AstVisitor
{
    std::map<AstLocal*, std::string> aliases;

    std::string path(AstExpr* node)
    {
        node = bare(node);
        if (auto global = node->as<AstExprGlobal>())
            return global->name.value;
        if (auto local = node->as<AstExprLocal>())
            return aliases.count(local->local) ? aliases[local->local] : "";
        auto field = node->as<AstExprIndexName>();
        std::string start = field ? path(field->expr) : "";
        return start.empty() || start.size() > 200 ? "" : start + "." + field->index.value;
    }
};

// The first pass finds the values that the script is prepared to see missing.
struct Doubts : Speller
{
    std::set<AstExpr*> tested;
    std::set<AstLocal*> tested_locals, reassigned;

    bool test(AstExpr* node)
    {
        node = bare(node);
        auto binary = node->as<AstExprBinary>();
        if (binary && (binary->op == AstExprBinary::And || binary->op == AstExprBinary::Or))
            test(binary->right);
        if (auto local = node->as<AstExprLocal>())
            tested_locals.insert(local->local);
        tested.insert(node);
        return true;
    }

    bool visit(AstStatIf* node) override { return test(node->condition); }
    bool visit(AstStatWhile* node) override { return test(node->condition); }
    bool visit(AstExprIfElse* node) override { return test(node->condition); }
    bool visit(AstExprUnary* node) override { return node->op != AstExprUnary::Op::Not || test(node->expr); }

    bool visit(AstExprBinary* node) override
    {
        bool compares = node->op == AstExprBinary::CompareEq || node->op == AstExprBinary::CompareNe;
        if (node->op == AstExprBinary::And || node->op == AstExprBinary::Or || (compares && node->right->is<AstExprConstantNil>()))
            test(node->left);
        if ((node->op == AstExprBinary::Or && !path(node->left).empty()) || (compares && node->left->is<AstExprConstantNil>()))
            test(node->right);
        return true;
    }

    bool visit(AstExprCall* node) override
    {
        std::string callee = path(node->func);
        if (node->args.size && (callee == "type" || callee == "typeof" || callee == "pcall"))
            test(node->args.data[0]);
        return true;
    }

    bool visit(AstStatAssign* node) override
    {
        for (AstExpr* target : node->vars)
            if (auto local = target->as<AstExprLocal>())
                reassigned.insert(local->local);
        return true;
    }
};

struct Reporter : Speller
{
    Sink sink;
    void* context;
    Doubts doubts;
    std::set<AstExpr*> written;
    // How many functions that were handed to `pcall` are open.
    size_t protection = 0;
    // Within the condition of an `if`, the last line of that statement.
    size_t guarded = 0;
    std::map<AstExpr*, std::string> function_names;
    // The parameters of the innermost function, and its name.
    AstArray<AstLocal*> parameters{};
    std::string function_name;

    void report(Mention mention, Location place, const std::string& text, bool tested = false, size_t number = 0)
    {
        size_t numbers[5] = {place.begin.line + 1, tested, protection, number};
        sink(context, mention, numbers, text.data(), text.size());
    }

    static std::string last_name(AstExpr* node)
    {
        if (auto field = node->as<AstExprIndexName>())
            return field->index.value;
        if (auto local = node->as<AstExprLocal>())
            return local->local->name.value;
        auto global = node->as<AstExprGlobal>();
        return global ? global->name.value : "";
    }

    bool use(AstExpr* node)
    {
        std::string name = path(node);
        if (!name.empty())
            report(written.count(node) ? WRITE : READ, node->location, name, doubts.tested.count(node), guarded);
        return name.empty();
    }

    void literal(const std::string& taker, AstExpr* value, size_t position, bool tested)
    {
        if (value->is<AstExprConstantString>())
            report(LITERAL, value->location, taker + '\0' + text_of(value), tested, position);
        else if (position == 0 && taker[0] != '=')
            report(COMPUTED, value->location, taker);
    }

    void define(const std::string& key, Location place, AstExpr* value)
    {
        bool is_code = value && (value->is<AstExprFunction>() || value->is<AstExprLocal>());
        report(is_code ? METHOD : KEY, place, key);
    }

    void assign(AstExpr* target, AstExpr* value)
    {
        written.insert(target);
        function_names[value] = last_name(target);
        if (auto field = target->as<AstExprIndexName>())
            define(field->index.value, field->location, value);
        if (auto index = target->as<AstExprIndexExpr>(); index && path(index->expr) == "_G")
            literal("_G", index->index, 0, false);
    }

    bool visit(AstStatTypeFunction*) override { return false; }
    bool visit(AstExprGlobal* node) override { return use(node); }
    bool visit(AstExprIndexName* node) override { return use(node); }

    bool visit(AstExprLocal* node) override
    {
        report(LOCAL, node->location, node->local->name.value);
        return true;
    }

    bool visit(AstStatLocalFunction* node) override
    {
        report(LOCAL, node->location, node->name->name.value);
        function_names[node->func] = node->name->name.value;
        return true;
    }

    bool visit(AstExprFunction* node) override
    {
        auto outer = std::make_pair(parameters, function_name);
        parameters = node->args, function_name = function_names[node];
        node->body->visit(this);
        std::tie(parameters, function_name) = outer;
        return false;
    }

    // Notes what may catch the errors of a function: one that hands its parameter to `pcall`, and each callback.
    void follow_errors(AstExprCall* node, bool protects)
    {
        auto called = protects ? node->args.data[0]->as<AstExprLocal>() : nullptr;
        if (called && std::count(parameters.begin(), parameters.end(), called->local) && !function_name.empty())
            report(CATCHER, node->location, function_name);
        for (AstExpr* argument : node->args)
            if (argument->is<AstExprFunction>() && path(node->func).find('.') == std::string::npos)
                report(CALLBACK, argument->location, last_name(node->func), false, argument->location.end.line + 1);
    }

    bool visit(AstStatIf* node) override
    {
        size_t outer = guarded;
        guarded = node->location.end.line + 1;
        node->condition->visit(this);
        guarded = outer;
        node->thenbody->visit(this);
        if (node->elsebody)
            node->elsebody->visit(this);
        return false;
    }

    bool visit(AstStatLocal* node) override
    {
        for (size_t i = 0; i < node->vars.size; i++)
        {
            AstLocal* local = node->vars.data[i];
            report(LOCAL, local->location, local->name.value);
            if (i >= node->values.size)
                continue;
            std::string name = path(node->values.data[i]);
            // Libraries open with `local setfenv = setfenv`, whichever Lua they run on.
            if (doubts.tested_locals.count(local) || name.substr(name.rfind('.') + 1) == local->name.value)
                doubts.test(node->values.data[i]);
            if (!name.empty() && !doubts.reassigned.count(local) && !doubts.tested_locals.count(local))
                aliases[local] = name;
        }
        return true;
    }

    bool visit(AstStatAssign* node) override
    {
        for (size_t i = 0; i < node->vars.size; i++)
            assign(node->vars.data[i], i < node->values.size ? node->values.data[i] : nullptr);
        return true;
    }

    bool visit(AstStatFunction* node) override
    {
        assign(node->name, node->func);
        return true;
    }

    bool visit(AstExprTable* node) override
    {
        for (const AstExprTable::Item& item : node->items)
        {
            std::string key = text_of(item.key);
            if (key.empty())
                continue;
            define(key, item.key->location, item.value);
            literal("=" + key, item.value, 0, false);
            if (auto list = item.value->as<AstExprTable>(); list && key == "components")
                for (const AstExprTable::Item& component : list->items)
                    literal("=" + key, component.value, 0, false);
        }
        return true;
    }

    bool visit(AstExprCall* node) override
    {
        auto method = node->self ? node->func->as<AstExprIndexName>() : nullptr;
        std::string callee = method ? std::string(":") + method->index.value : path(node->func);
        bool protects = (callee == "pcall" || callee == "xpcall") && node->args.size;
        follow_errors(node, protects);
        size_t first = 0;
        if (protects)
            first = callee == "pcall" ? 1 : 2, callee = path(node->args.data[0]);
        else if (callee == "rawset" && node->args.size && path(node->args.data[0]) == "_G")
            first = 1, callee = "_G";

        protection += protects;
        for (size_t i = first; i < node->args.size && !callee.empty(); i++)
            literal(callee, node->args.data[i], i - first, doubts.tested.count(node));
        node->func->visit(this);
        for (AstExpr* argument : node->args)
            argument->visit(this);
        protection -= protects;
        return false;
    }
};

} // namespace

extern "C" void tl_mentions(const char* source, size_t size, Sink sink, void* context)
{
    Allocator allocator;
    AstNameTable names(allocator);
    ParseResult result = Parser::parse(source, size, names, allocator);
    if (!result.errors.empty())
        return;
    Reporter reporter;
    reporter.sink = sink;
    reporter.context = context;
    result.root->visit(&reporter.doubts);
    result.root->visit(&reporter);
}
