// Reports facts about a script's text, using Luau's own lexer and parser. `src/vm/syntax.rs` describes each.
#include "Luau/Ast.h"
#include "Luau/Lexer.h"
#include "Luau/Parser.h"

#include <cstring>
#include <map>
#include <set>
#include <string>
#include <vector>

using namespace Luau;

enum Fact { TOKEN, MISTAKE, LOOP, VARIABLE, USE, FUNCTION, RETURN, VECTOR, GLOBAL };

typedef void (*Sink)(void* context, int fact, const size_t* numbers, const char* text, size_t size);

namespace
{

struct Reporter : AstVisitor
{
    Sink sink;
    void* context;
    std::vector<size_t> lines{0};
    std::set<AstLocal*> variables;
    std::vector<std::set<AstLocal*>> uses{1};
    std::map<AstExpr*, std::string> labels;
    std::set<AstExpr*> assigned;

    Reporter(const char* source, size_t size, Sink sink, void* context) : sink(sink), context(context)
    {
        for (size_t i = 0; i < size; i++)
            if (source[i] == '\n')
                lines.push_back(i + 1);
    }

    size_t at(Position position) { return lines[position.line] + position.column; }

    void report(Fact fact, std::vector<size_t> numbers, const std::string& text = "")
    {
        numbers.resize(5);
        sink(context, fact, numbers.data(), text.data(), text.size());
    }

    static std::string spell(AstExpr* node)
    {
        if (auto name = node->as<AstExprGlobal>())
            return name->name.value;
        if (auto name = node->as<AstExprLocal>())
            return name->local->name.value;
        if (auto index = node->as<AstExprIndexName>())
            return spell(index->expr) + "." + index->index.value;
        if (auto text = node->as<AstExprConstantString>())
            return std::string(text->value.data, std::min<size_t>(text->value.size, 80));
        return "";
    }

    // Only what can hold a function needs a label.
    void label(AstExpr* node, const std::string& text)
    {
        if (node->is<AstExprFunction>() || node->is<AstExprTable>())
            labels[node] = text.substr(0, 400);
    }

    void guess_vector(AstExpr* node)
    {
        if (AstExprIndexName* field = node->as<AstExprIndexName>())
            for (const char* name : {"position", "velocity", "rotation", "forward", "angular_velocity"})
                if (field->index == name)
                    report(VECTOR, {at(node->location.begin), at(node->location.end)});
    }

    static bool starts_at_global(AstExpr* node)
    {
        while (AstExprIndexName* field = node->as<AstExprIndexName>())
            node = field->expr;
        return node->is<AstExprGlobal>();
    }

    void file(AstStatBlock* root)
    {
        std::vector<std::pair<AstLocal*, bool>> declared;
        std::set<AstLocal*> data;
        for (AstStat* statement : root->body)
        {
            if (auto function = statement->as<AstStatLocalFunction>())
                declared.push_back({function->name, false});
            else if (auto local = statement->as<AstStatLocal>())
                for (size_t i = 0; i < local->vars.size; i++)
                {
                    AstExpr* value = i < local->values.size ? local->values.data[i] : nullptr;
                    bool alias = value && !value->is<AstExprTable>() && !value->is<AstExprFunction>() && !value->is<AstExprCall>();
                    declared.push_back({local->vars.data[i], alias});
                    if (!local->vars.data[i]->isConst && !(value && (value->is<AstExprFunction>() || starts_at_global(value))))
                        data.insert(local->vars.data[i]);
                }
            else if (statement->is<AstStatReturn>())
                report(RETURN, {at(statement->location.begin)});
        }
        for (auto [local, alias] : declared)
        {
            variables.erase(local->shadow);
            variables.insert(local);
        }
        for (auto [local, alias] : declared)
            if (variables.count(local))
                report(VARIABLE, {alias, data.count(local)}, local->name.value);
        root->visit(this);
    }

    bool visit(AstExprFunction* node) override
    {
        uses.emplace_back();
        node->body->visit(this);
        std::set<AstLocal*> used = std::move(uses.back());
        uses.pop_back();
        for (AstLocal* local : used)
            report(USE, {}, local->name.value);
        uses.back().insert(used.begin(), used.end());
        size_t start = at(node->argLocation ? node->argLocation->begin : node->location.begin);
        report(FUNCTION, {start, at(node->location.end), uses.size()}, labels[node]);
        return false;
    }

    bool visit(AstStatTypeFunction*) override { return false; }

    bool visit(AstExprLocal* node) override
    {
        if (variables.count(node->local))
            uses.back().insert(node->local);
        return true;
    }

    bool visit(AstExprGlobal* node) override
    {
        report(GLOBAL, {node->location.begin.line + 1, assigned.count(node)}, node->name.value);
        return true;
    }

    bool visit(AstStatForIn* node) override
    {
        std::string names;
        for (AstLocal* local : node->vars)
            names += (names.empty() ? "" : ",") + std::string(local->name.value);
        AstExpr* first = node->values.data[0];
        AstExprCall* call = node->values.size == 1 ? first->as<AstExprCall>() : nullptr;
        AstExprGlobal* iterator = call ? call->func->as<AstExprGlobal>() : nullptr;
        if (!iterator || iterator->name != "ipairs")
            report(LOOP, {at(node->location.begin), at(node->inLocation.end), at(node->doLocation.begin), at(node->location.end)}, names);
        return true;
    }

    bool visit(AstStatLocal* node) override
    {
        for (size_t i = 0; i < node->vars.size && i < node->values.size; i++)
        {
            label(node->values.data[i], node->vars.data[i]->name.value);
            guess_vector(node->values.data[i]);
        }
        return true;
    }

    bool visit(AstExprBinary* node) override
    {
        if (node->op <= AstExprBinary::Div)
        {
            guess_vector(node->left);
            guess_vector(node->right);
        }
        return true;
    }

    bool visit(AstStatAssign* node) override
    {
        assigned.insert(node->vars.begin(), node->vars.end());
        for (size_t i = 0; i < node->vars.size && i < node->values.size; i++)
            label(node->values.data[i], spell(node->vars.data[i]));
        return true;
    }

    bool visit(AstStatLocalFunction* node) override
    {
        label(node->func, node->name->name.value);
        return true;
    }

    bool visit(AstStatFunction* node) override
    {
        assigned.insert(node->name);
        label(node->func, spell(node->name));
        return true;
    }

    bool visit(AstExprTable* node) override
    {
        for (const AstExprTable::Item& item : node->items)
            label(item.value, labels[node] + "." + (item.key ? spell(item.key) : ""));
        return true;
    }

    bool visit(AstExprCall* node) override
    {
        std::string call = spell(node->func).substr(0, 400) + "(";
        for (AstExpr* argument : node->args)
        {
            label(argument, call + ")");
            if (call.size() < 400)
                call += argument->is<AstExprConstantString>() ? spell(argument) + "," : ",";
        }
        return true;
    }
};

} // namespace

extern "C" void tl_tokens(const char* source, size_t size, Sink sink, void* context)
{
    Allocator allocator;
    AstNameTable names(allocator);
    Reporter reporter(source, size, sink, context);
    Lexer lexer(source, size, names);
    lexer.setSkipComments(true);
    for (lexer.next(); lexer.current().type != Lexeme::Eof; lexer.next())
    {
        size_t span[5] = {reporter.at(lexer.current().location.begin), reporter.at(lexer.current().location.end)};
        sink(context, TOKEN, span, "", 0);
    }
}

extern "C" void tl_outline(const char* source, size_t size, Sink sink, void* context)
{
    Allocator allocator;
    AstNameTable names(allocator);
    Reporter reporter(source, size, sink, context);
    ParseResult result = Parser::parse(source, size, names, allocator);
    if (result.errors.empty())
        reporter.file(result.root);
    else
        reporter.report(MISTAKE, {result.errors[0].getLocation().begin.line + 1}, result.errors[0].getMessage());
}
